"""In each sample, every word that has `hush` in it is a secret, and every `plain` is not."""

from pathlib import PurePosixPath

import pytest

from findfn.parsing.files import parse_file, readable_text

KEY = "-----BEGIN RSA PRIVATE KEY-----\n" + "hush" * 16 + "\n-----END RSA PRIVATE KEY-----"
SAMPLES = {
    "yaml": [
        "password: hush\nhost: plain",
        "db:\n  DB_PASSWORD: hush hush # plain\n  host: plain",
        "apiKey: 'hush''hush'\nclient-secret: \"hush\\\"hush\"\nhost: plain",
        "password: hush#hush\nSECRET_KEY_BASE: hush\nSTRIPE_KEY: hush\npassword2: hush",
        "private_key: |\n  hush\n\n  hush: hush\nhost: plain",
        "- token: >-\n    hush\n  host: plain",
        "password:\n  hush\n  hush\nhost: plain",
        'password: "hush\n  hush"\nhost: plain',
        "password: &shared hush\ntoken: !vault |\n  hush\nhost: plain",
        "tokens:\n- hush\n- hush\nhost: plain",
        "secrets:\n  plain: hush\n  other:\n    file: plain\nhost: plain",
        "api_keys: [hush, 'hush']\nhost: plain",
        "db: {user: plain, password: hush, host: plain}",
        "env:\n- name: DB_PASSWORD\n  value: hush\n- name: HOST\n  value: plain",
        "env:\n- value: hush\n  name: DB_PASSWORD",
        "env:\n- name: API_TOKEN\n  value: |\n    hush\n- name: HOST\n  value: plain",
        "env:\n- name: DB_PASSWORD\n  valueFrom: plain\n- name: HOST\n  value: plain",
        "env:\n- name: HOST\n  value: plain\n- name: DB_PASSWORD\n  value: hush",
        "env: [{name: DB_PASSWORD, value: hush}, {name: HOST, value: plain}]",
        'environment:\n  - DB_PASSWORD=hush hush\n  - "API_TOKEN=hush hush"\n  - HOST=plain',
        "url: postgres://plain:hush@plain/plain\ncache: redis://:hush@hush@plain:6379",
        "url: https://plain:8080/plain@plain",
        "git: https://" + "hush" * 10 + "@plain\ndb: plain:hush@tcp(plain)",
        "mailgunKey: hush\nstripe_key: hush\ncache_key: plain\nprimaryKey: plain",
        "url: https://plain/?access_token=hush",
        "run: login --password hush --token=hush -u plain:hush plain",
        "run: 'curl -H \"Authorization: Bearer hush\" plain'",
        "# password: hush\nhost: plain",
        "password: ${DB:-hush}\ntoken: ${{ secrets.plain }}\nsecret: ${plain}",
        "kind: Secret\ndata:\n  plain: hush\n---\nkind: ConfigMap\ndata:\n  a: plain",
        "tokenizer: plain\ntoken_url: plain\npassword_file: plain\nauthor: plain\nkey: plain",
        "auth:\n  image: plain\n  pass: hush",
        "/auth/token:\n  post:\n    summary: plain",
        "password: hüsh€😀hush\nhost: plain",
        ":password: hush\npassword : hush",
        "tls: |\n  " + KEY.replace("\n", "\n  ") + "\nhost: plain",
        "plain: ghp_" + "hush" * 9,
    ],
    "json": [
        '{"user":"plain","password":"hush\\"hush","db":{"token":"hush"},"host":"plain"}',
        '{\n  "password":\n    "hush",\n  "host": "plain"\n}',
        '{"apiKeys": ["hush", "hush"], "credentials": {"plain": "hush"}, "host": "plain"}',
        '[{"name": "DB_PASSWORD", "value": "hush"}, {"name": "HOST", "value": "plain"}]',
        '[{"value":"hush","key":"token"},{"ParameterKey":"DbPassword","ParameterValue":"hush"}]',
        '{"db": "Server=plain;Password=hush hush;Port=plain", "host": "plain"}',
        '{"inner": "{\\"password\\": \\"hush\\"}", "host": "plain"}',
        '{"password": "hush',
        '{"usage": "login <token>", "host": "plain"}',
        '{"Jwt:Secret": "hush", "api key": "hush", "jsonwebtoken": "1", "host": "plain"}',
    ],
    "toml": [
        'password = "hush" # plain\ndb = { token = "hush", host = "plain" }',
        'secret = """\nhush\n[hush]\n"""\n' + "token = '''hush\nhush'''\nhost = 'plain'",
        "db.password = 'hush\\'\nhost = 'plain'",
        'tokens = [\n  "hush",\n  "hush",\n]\nhost = "plain"',
        '[secrets]\nplain = "hush"\n[server]\nhost = "plain"',
    ],
    "ini": [
        "[db]\npassword = hush ;hush #hush\n  hush\nhost = plain",
        "pwd: [hush]hush\npassword = {hush\ntoken = 'hush\nhost = plain",
    ],
    "properties": ["db.password=hush\\\nhush\ndb.host=plain\nmail.password hush"],
    "env.example": ['export API_KEY=hush\nPRIVATE_KEY="hush\nhush"\nHOST=plain'],
    "conf": ["requirepass hush\nbind plain", "password => 'hush',\nhost => 'plain'"],
    "xml": [
        "<server><user>plain</user><password>hush</password><id>plain</id></server>",
        "<a:Password type='plain'>\n<![CDATA[hush<hush]]>\n</a:Password>plain",
        '<db user="plain" password="hush" host="plain"/><password value="hush"/>plain',
        '<add key="ApiKey" value="hush"/><add value="hush" key="Token"/><add value="plain"/>',
        '<entry key="db.password">hush</entry><entry key="host">plain</entry>',
        "<name>db.password</name>\n<value>hush</value><key>Token</key><string>hush</string>plain",
        '<property name="password"><value>hush</value></property>plain',
        '<setting name="Password" as="plain">\n<value>hush</value></setting>plain',
        '<entry key="token" as="plain">hush</entry><a name="token" value="hush"></a>plain',
        '<add connectionString="User=plain;Pwd=hush" name="plain"/>',
    ],
    "dockerfile": [
        "ENV \\\n  TOKEN=hush \\\n  HOST=plain",
        "FROM plain\nENV DB_PASSWORD hush hush\nARG TOKEN=hush\nUSER plain",
        'ENV HOST=plain API_KEY="hush hush" \\\n    SECRET=hush\nUSER plain',
    ],
    "xyz": ["password hush\npasswords are plain text\n" + "-" * 80 + "token: hush"],
    "mk": ["TOKEN ?= hush\nexport PASSWORD := hush\ntoken: plain\n\tPGPASSWORD=hush psql\nplain:"],
    "tf": [
        'db {\n  password = "hush"\n  token = var.plain\n  secret = <<EOT\nhush\nEOT\n}',
        'variable "db_password" {\n  description = "plain"\n  default = "hush"\n}',
    ],
    "md": [f"# plain\n\nThe token: plain.\n\n{KEY}\n\nmysql://plain:hush@plain"],
}


@pytest.mark.parametrize(
    ("extension", "text"), [(key, text) for key, texts in SAMPLES.items() for text in texts]
)
def test_a_secret_is_in_no_unit_and_all_else_keeps_its_place(extension, text):
    path, data = PurePosixPath(f"settings.{extension}"), text.encode()
    shown = readable_text(path, data)
    assert "hush" not in shown + repr(parse_file(path, data).units)
    assert shown.count("plain") == text.count("plain")
    for encoding in ("utf-8", "utf-16", "utf-32"):
        widths = [
            [len(line.encode(encoding)) for line in each.split("\n")] for each in (shown, text)
        ]
        assert widths[0] == widths[1]


def test_a_program_is_not_masked():
    text = 'password = "plain"\n'
    assert readable_text(PurePosixPath("settings.py"), text.encode()) == text
