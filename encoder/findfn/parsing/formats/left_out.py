"""The files that are never opened, known by their paths. No rule here matches source code."""

import re

_EXTENSIONS = {
    "secret": """
        env envrc pem key p8 p12 pfx pk8 ppk jks jceks bks keystore truststore keytab kdb kdbx gpg
        pgp age snk ovpn tfstate tfvars kubeconfig htpasswd htdigest secret secrets credentials
        token password publishsettings npmrc pypirc netrc git-credentials pgpass dockercfg s3cfg
        boto vault-token vault_pass vault-pass vault_password flaskenv authinfo terraformrc yarnrc
        passwd-s3fs msmtprc fetchmailrc renviron
    """,
    "lock file": "lock lockb lockfile",
    "data": """
        csv tsv psv jsonl ndjson geojson topojson svg map snap ambr golden dump dat data arff har
        kml gpx osm gml wkt rdf ttl nt ics vcf eml mbox fasta fastq sam bed stl ply gltf dae eps ps
        rtf drawio excalidraw graffle dia fig xpm xbm pbm pgm ppm hex ihex srec crt cer csr crl pub
        asc sig md5 sha1 sha256 sha512 dic aff tsbuildinfo lcov pbxproj storyboard xib resx sln
        filters unity prefab meta srt vtt
    """,
    "translation": "po pot mo gmo qm xlf xliff xtb arb strings stringsdict xcstrings tmx",
    "log": "log out bash_history zsh_history python_history",
    "binary": """
        png jpg jpeg gif bmp ico icns cur tif tiff webp avif heic psd ai xcf pdf docx xls xlsx
        ppt pptx odt ods odp epub zip gz tgz bz2 xz lz4 lzma zst br 7z rar tar jar war aar apk ipa
        whl egg gem deb rpm dmg iso img msi nupkg vsix exe dll so dylib a o ko obj lib pdb class
        dex pyc pyo pyd beam rlib wasm node bin elf ttf ttc otf woff woff2 eot mp3 mp4 m4a wav ogg
        flac avi mov mkv webm swf glb fbx blend db sqlite sqlite3 mdb rdb dbf shp shx parquet arrow
        feather avro orc npy npz pkl pickle h5 hdf5 onnx pt pth ckpt safetensors gguf tflite pb der
        swp swo ds_store
    """,
}
_NAMES = {
    "secret": """
        _netrc htpasswd kubeconfig shadow .my.cnf .mylogin.cnf .pg_service.conf .dev.vars auth.json
        token.json .sentryclirc sentry.properties key.properties keystore.properties
        signing.properties local.settings.json google-services.json googleservice-info.plist
        application_default_credentials.json rclone.conf vault.yml vault.yaml
    """,
    "lock file": """
        package-lock.json npm-shrinkwrap.json pnpm-lock.yaml shrinkwrap.yaml go.sum go.work.sum
        package.resolved cartfile.resolved manifest.toml pylock.toml conda-lock.yml
        cabal.project.freeze project.assets.json .pnp.data.json
    """,
}
_BY_EXTENSION = {key: reason for reason, keys in _EXTENSIONS.items() for key in keys.split()}
_BY_NAME = {key: reason for reason, keys in _NAMES.items() for key in keys.split()}

# A short cut for most files of a large tree.
_COMMON_SOURCE = (".c", ".h", ".py", ".js", ".ts", ".go", ".rs", ".java", ".cc", ".cpp", ".cs")

# Only files with these extensions, or with none, are judged by more than the tables.
_SETTINGS = frozenset("json jsonc json5 yaml yml toml ini cfg conf properties xml txt".split())
_TRANSLATED = _SETTINGS | {"ftl", "md", "mdx", "rst", "html"}
_BACKUP = re.compile(r"(?:~|\.(?:bak|backup|old|orig|save|local|enc|\d+|\d{4}-[\d-]+))+$")
_DOTENV = re.compile(
    r"\.env(?:rc)?[-._](?!.*(?:example|sample|template|tmpl|tpl|dist$|schema))"
    r"(?!(?:.*\.)?(?:[cm]?[jt]sx?|py|rb|php|go|lua|md)$)|id_(?:rsa|dsa|ecdsa|ed25519)[^.]*$"
)
_SECRET_STEM = re.compile(
    r"(?:.*[-._])?(?:secrets|credentials|creds|service[-_]?account[-_]?key|kubeconfig|tfvars|tfstate)"
    r"(?:\.(?!example|sample|template|schema|dist).*)?|client_secret.*|\.?secret|.*-adminsdk-.*"
)
_SECRET_TEXT = re.compile(r"(?:.*[-._])?(?:passwords?|passwd|token|secret|(?:api|private).?key)")
_SERVICE_ACCOUNT = re.compile(r"service[-_]?account")
_SECRET_PATH = re.compile(
    r"(?:^|/)(?:\.ssh/|\.gnupg/|\.kube/config|\.docker/config\.json|\.aws/(?:sso|cli)/|\.m2/settings"
    r"|\.?(?:secrets|credentials)/(?!readme|makefile|dockerfile|licen|owners|build$|\.git)[^/]*$)"
)
_LOCK = re.compile(r"[-.]lock\.(?:json|ya?ml|hcl|toml)$")
_PROSE_OR_SCRIPTS = re.compile(r"(?:^|/)(?:docs?|documentation|s?bin|scripts?|libexec)/")

_LANGUAGE = (
    "(?:af|am|ar|az|be|bg|bn|bs|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fil|fr|fy|ga|gl|gu|he|hi|hr"
    "|hu|hy|id|in|is|it|iw|ja|ka|kk|km|kn|ko|ku|lt|lv|mk|ml|mn|mr|ms|my|nb|ne|nl|nn|no|pa|pl|pt|ro"
    "|ru|si|sk|sl|sq|sr|sv|sw|ta|te|th|tl|tr|uk|ur|uz|vi|zh)"
)
_LOCALE = rf"{_LANGUAGE}(?:[-_@][a-z0-9]{{2,8}}){{0,2}}"
_LOCALE_FOLDER = re.compile(
    r"(?:^|/)(?:_?locales?|i18n|l10n|intl|langs?|languages|translations?|locali[sz]ations?)/"
)
_IN_A_LOCALE = re.compile(rf"(?:^|[-/._]){_LOCALE}(?:/|\.\w+$)")
_RESOURCE_BUNDLE = re.compile(
    rf"_{_LOCALE}\.properties$|(?:^|/)values-{_LOCALE}/(?:strings|plurals)\.xml$|\.nls\.{_LOCALE}\.json$"
)


def reason_by_path(path: str) -> str:
    path = path.lower()
    if path.endswith(_COMMON_SOURCE) and ".env" not in path and ".ipynb_" not in path:
        return ""
    folder, _, name = path.rpartition("/")
    if ".ipynb_checkpoints" in folder:
        return "checkpoint"
    name = _BACKUP.sub("", name) or name
    stem, dot, extension = name.rpartition(".")
    if _DOTENV.match(name):
        return "secret"
    if stem in ("makefile", "dockerfile", "containerfile") and extension != "env":
        return ""
    if reason := _BY_NAME.get(name) or (dot and _BY_EXTENSION.get(extension)):
        return reason
    if not stem:
        stem, extension = name, ""
    if (not extension or extension in _SETTINGS) and _holds_secrets(path, stem, extension):
        return "secret"
    if "lock." in name and _LOCK.search(name):
        return "lock file"
    if extension in _TRANSLATED and _is_translation(path):
        return "translation"
    return "log" if extension == "txt" and folder.rpartition("/")[2] in ("log", "logs") else ""


def _holds_secrets(path: str, stem: str, extension: str) -> bool:
    if extension in ("", "txt"):
        if _PROSE_OR_SCRIPTS.search(path):
            return False
        if _SECRET_TEXT.fullmatch(stem):
            return True
    if extension == "json" and _SERVICE_ACCOUNT.search(stem):
        return True
    return bool(_SECRET_STEM.fullmatch(stem) or _SECRET_PATH.search(path))


def _is_translation(path: str) -> bool:
    folder = _LOCALE_FOLDER.search(path)
    return bool(
        (folder and _IN_A_LOCALE.search(path[folder.end() :])) or _RESOURCE_BUNDLE.search(path)
    )
