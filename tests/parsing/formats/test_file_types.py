"""Which files are read, and as what."""

import json
from pathlib import PurePosixPath

import pytest

from findfn.base.errors import SkippedFileError
from findfn.parsing.files import parse_file
from findfn.parsing.formats.file_types import file_name_for, reason_to_skip, type_named, type_names
from findfn.parsing.languages import LANGUAGES
from findfn.parsing.origin import Origin

PATHS = {
    "secret": """
        .env .ENV app/.env.local .env.production .env-staging prod.env .env.bak .envrc .npmrc
        .pypirc .netrc _netrc .git-credentials .aws/credentials config/credentials.yml.enc
        credentials.json Secrets.YAML app-secrets.toml secrets.prod.json config/master.key id_rsa
        id_ed25519.old tls/server.pem release.jks cert.P12 kubeconfig .kube/config .htpasswd
        terraform.tfstate terraform.tfstate.backup prod.auto.tfvars prod.tfvars.json
        gcp-service-account.json client_secret_42.json .docker/config.json secrets/db.txt
        db_password.txt .ssh/config .pgpass
    """,
    "lock file": """
        package-lock.json yarn.lock Cargo.lock pnpm-lock.yaml go.sum .terraform.lock.hcl
        packages.lock.json bun.lockb
    """,
    "data": "rows.CSV events.jsonl logo.svg app.js.map __snapshots__/a.test.js.snap db.dump",
    "translation": """
        po/de.po app.xliff config/locales/en.yml src/i18n/pt-BR/common.json
        _locales/de/messages.json messages_fr.properties res/values-es/strings.xml
    """,
    "log": "server.log server.log.3 logs/today.txt nohup.out",
    "binary": "logo.PNG dist.tar.gz a.pyc font.woff2 lib.so.1.2 .DS_Store",
    "checkpoint": "work/.ipynb_checkpoints/plot-checkpoint.ipynb",
    "": """
        .env.example .env.local.sample secrets.example.yml docs/auth/passwords.txt bin/secrets
        packages/i18n/package.json languages/go.json tokens.json k8s/service-account.yaml Makefile
        secrets/README.md CHANGELOG.md go.mod lock.json requirements.txt log/logger.conf
    """,
}
KEY = (
    "-----BEGIN OPENSSH PRIVATE KEY-----\n" + "QUJD" * 16 + "\n-----END OPENSSH PRIVATE KEY-----\n"
)
RECORDS = [{"id": number, "city": f"Town {number}"} for number in range(1000)]


def parse(path, text):
    return parse_file(PurePosixPath(path), text.encode())


@pytest.mark.parametrize("reason", PATHS)
def test_a_name_gives_the_reason_to_skip(reason):
    paths = PATHS[reason].split()
    assert {path: reason_to_skip(path) for path in paths} == dict.fromkeys(paths, reason)


def test_source_code_is_never_skipped_for_its_name():
    stems = "credentials secrets secrets/store env token id_rsa locales/en logs/log package-lock"
    extensions = [extension for row in LANGUAGES for extension in row.extensions.split()]
    paths = [stem + extension for stem in stems.split() for extension in [*extensions, ".vue"]]
    assert [path for path in paths if reason_to_skip(path)] == []


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("deploy", KEY, "secret"),
        ("notes.txt", KEY, "secret"),
        ("deploy.py", KEY, "secret"),
        ("project-1234.json", json.dumps({"type": "account", "private_key": KEY}), "secret"),
        ("cities.json", json.dumps(RECORDS, indent=2), "data"),
        ("cities.json", json.dumps(RECORDS), "data"),
        ("cities.yml", "- id: 1\n  city: Town\n" * 5000, "data"),
        ("cities.xml", "<row><city>Town</city></row>\n" * 5000, "data"),
        ("cities.sql", "INSERT INTO cities VALUES (1, 'Town');\n" * 1000, "data"),
        ("words.txt", "aardvark\nabacus\n" * 5000, "data"),
        ("output.txt", "2024-05-01 10:00:00 started a job\n" * 20, "log"),
        ("blob", "some text\0" + "more text " * 50, "binary"),
        ("site.css", "a{color:red;top:0}" * 500, "minified"),
        ("arrows.js", "const " + ",".join(f"f{n}=a=>({{a}})" for n in range(500)), "minified"),
        ("de.ts", '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS></TS>', "translation"),
        ("cut.ipynb", '{"cells": [{"cell_type": "code", "sour', "invalid notebook"),
    ],
    ids=lambda value: value[:16],
)
def test_its_content_gives_the_reason_to_skip(path, text, reason):
    with pytest.raises(SkippedFileError, match=f"^{reason}$"):
        parse(path, text)


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(RECORDS[:60]),
        json.dumps(RECORDS * 5),
        "[" + ",".join(f"{{id:{number}}}" for number in range(300)) + "]",
        json.dumps("a{color:red;top:0}" * 200),
        json.dumps("QUJD" * 50_000),
    ],
    ids=["table", "huge table", "bare keys", "style sheet", "image"],
)
def test_a_long_line_of_data_does_not_cost_a_file_its_functions(data):
    parsed = parse(
        "table.js", f"const DATA = {data};\n\nfunction lookUp(id) {{ return DATA[id]; }}"
    )
    assert [(unit.name, unit.range.start.line) for unit in parsed.methods] == [("lookUp", 2)]
    assert all(len(unit.code) < 11_000 for unit in parsed.units)


@pytest.mark.parametrize(
    ("path", "language", "is_docs"),
    [
        ("README.MD", "markdown", True),
        ("LICENSE", "text", True),
        ("LICENSE-APACHE-2.0", "text", True),
        ("docs/install.txt", "text", True),
        ("man/tool.1", "man", True),
        ("CMakeLists.txt", "cmake", False),
        ("requirements-dev.txt", "text", False),
        ("requirements/base.txt", "text", False),
        ("docs/Makefile", "make", False),
        ("docs/help/keys.html", "html", True),
        ("docs/theme/Page.vue", "vue", False),
        ("Dockerfile.prod", "dockerfile", False),
        ("config.yml.j2", "yaml", False),
        (".env.example", "dotenv", False),
        ("history.xyz", "text", False),
        ("solver.f90", "fortran", False),
    ],
)
def test_a_file_has_a_type_and_may_be_docs(path, language, is_docs):
    parsed = parse(path, "some words\n")
    assert (parsed.language, Origin.DOCS in parsed.origin) == (language, is_docs)
    assert len(parsed.units) == 1


def test_editors_names_for_a_type_are_understood():
    names = "jsonc dockercompose dosini restructuredtext plaintext Makefile YML nonsense".split()
    assert list(map(type_named, names)) == [*"json yaml ini rst text make yaml".split(), None]


def test_an_untitled_buffer_is_read_in_its_language():
    names = [name for name in type_names() if name != "dotenv"]
    assert [parse(file_name_for("Untitled-1", name), "").language for name in names] == names
    assert reason_to_skip(file_name_for("Untitled-1", "dotenv")) == "secret"
