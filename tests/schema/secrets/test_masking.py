import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from control_plane_schema.documents.fields import map_texts
from control_plane_schema.secrets.known import known_secrets
from control_plane_schema.secrets.masking import Secrets, settled_length
from control_plane_schema.secrets.names import is_secret_file, is_secret_name
from support.project import Project

VALUE = "planted9f8e7d6c5b4a3928"
KEY_LINE = "MIIEplanted" + "Ab9/" * 12
KEY = f"-----BEGIN RSA PRIVATE KEY-----\n{KEY_LINE}\n{KEY_LINE}\nplanted==\n-----END RSA PRIVATE KEY-----\n"


@pytest.mark.parametrize(
    "form",
    [
        "API_TOKEN={} make",
        "export DB_PASS='{}'",
        'stripe_key = "{}"',
        'api_key: str = "{}"',
        '{{"clientSecret": "{}"}}',
        r"{{\"password\": \"{}\"}}",
        'config["token"] = "{}"',
        "  password: {}",
        "deploy --token {} now",
        "deploy --api-key={}",
        "https://h/x?a=1&access_token={}&b=2",
        "Server=db;Password={};Port=1",
        "postgres://me:{}@db/x",
        "redis://:{}@db",
        "https://{}@host/x.git",
        "https://{}:x-oauth-basic@host/x.git",
        "-H 'Authorization: Bearer {}'",
        "-H 'X-Api-Key: {}'",
        "curl -s -u me:{} host",
        "//registry/:_authToken={}",
        "Use TOKEN={}.",
        "DB_PW={}",
        "<password>{}</password>",
        "mysql -u root -p{} shop",
        "machine h login me password {}",
        "https://h/blob?sv=1&sig={}&b=2",
        "https://h/x?X-Amz-Signature={}",
        "Cookie: theme=dark; session={}",
    ],
)
def test_a_secret_is_known_by_its_place(form):
    assert Secrets().mask(form.format(VALUE)) == form.format("***")


@pytest.mark.parametrize(
    "text",
    [
        "DB_PASSWORD=swordfish",
        'password = "swordfish"',
        "mysql://root:swordfish@db",
        "+  password: swordfish # staging",
        "spring.datasource.password=swordfish\r\n",
        "host=db password=swordfish dbname=shop",
        "Server=db;Password=swordfish;",
    ],
)
def test_a_plain_word_is_a_secret_where_a_password_stands(text):
    assert Secrets().mask(text) == text.replace("swordfish", "***")


@pytest.mark.parametrize("form", ["password = {}", "passphrase: {}"])
def test_joined_words_are_a_password_since_they_are_no_variable(form):
    assert Secrets().mask(form.format("blue-horse-staple")) == form.format("***")


@pytest.mark.parametrize("value", ["Swordfish", "blue_horse_staple"])
def test_a_password_in_yaml_may_look_like_a_name(value):
    assert Secrets().mask(f"  password: {value}") == "  password: ***"


def test_a_password_in_an_address_may_hold_a_slash():
    assert Secrets().mask("postgres://me:Xk3/9a+b@db/x") == "postgres://me:***@db/x"


@pytest.mark.parametrize("prefix", ["ghp_", "github_pat_", "glpat-", "sk-proj-", "sk_live_", "xoxb-", "npm_", "AIza"])
def test_a_token_is_known_by_its_shape(prefix):
    assert Secrets().mask(f"test_login[{prefix}{VALUE * 2}] failed") == "test_login[***] failed"


def test_a_private_key_is_masked_line_by_line():
    diff = "".join(f"+{line}\n" for line in KEY.splitlines())
    assert Secrets().mask(diff).splitlines()[1:-1] == ["+***"] * 3
    assert "planted" not in Secrets().mask(KEY.replace("\n", "\\n"))


@pytest.mark.parametrize(
    "text",
    [
        "token = next(tokens)",
        "token = self.next_token",
        "password = read_password2()",
        "password: str",
        "  showPassword: toggle",
        "  password: varchar",
        "        password=hashed",
        "  user.password=hashed;",
        "grep -q require_password=always a.py",
        "  password: string",
        "  password: SecureString",
        "  password: hashed,",
        "password = candidate",
        "login(password=candidate)",
        "login(name, password=candidate or default)",
        "Wrong password: mismatch",
        "key: Ed25519PrivateKey",
        "sorted(rows, key=operator.itemgetter)",
        'key = "user_name"',
        'token = "identifier"',
        'password_label = "Password1"',
        'if token == "abcdef123456":',
        "Settings(API_KEY=api_key, SECRET_KEY=settings.SECRET_KEY)",
        "POSTGRES_PASSWORD=postgres pytest",
        "SECRET_KEY=test-secret-key-123 pytest",
        "API_TOKEN=$API_TOKEN PASSWORD=${DB_PASSWORD} KEY=$(cat key) make",
        "TOKEN_FILE=run/token1 TLS_KEY=certs/dev1.pem MAX_TOKENS=100000 TOKENIZERS_PARALLELISM=false",
        "postgres://postgres:postgres@localhost:5432/x ssh://git@host/x https://u:$PASS@h http://h:3000/@me",
        "The password: required for every login",
        "FAILED tests/test_token.py::test_expiry_2024_01_02 - AssertionError",
        "--- PASS: TestParse/case_1_2_3_long (0.00s)",
        "tests/test_auth.py:120:def test_1_2_3_login_again",
        "pip install sk-learn-compatible-estimator task-1234567890123456789012",
        "commit 772616c0a1b2c3d4e5f60718293a4b5c6d7e8f90",
        "docker run -u 1000:100000 image",
        "mysql -u root -p$DB_PASSWORD && mkdir -parents x",
        "<password>${env.PASSWORD}</password> http://h:${PORT}/@vite/client",
    ],
)
def test_ordinary_words_and_code_stay(text):
    assert Secrets().mask(text) == text


def test_names_of_variables():
    secret = "GPG_PASSPHRASE API_KEYS OPENAI_API_KEY2 AUTHORIZATION SLACK_WEBHOOK_URL PGPASSWORD SECRET_KEY_BASE GH_PAT"
    secret += " DB_PW HMAC_SALT MNEMONIC SEED_PHRASE VAULT_SECRET_ID AWS_ACCESS_KEY_ID KUBECONFIG_DATA"
    plain = "PWD PATH SSH_AUTH_SOCK GIT_AUTHOR_NAME KEYBOARD TOKEN_FILE PUBLIC_KEY GIT_CONFIG_KEY_0 AUTH_URL PASSED"
    assert [name for name in f"{secret} {plain}".split() if is_secret_name(name)] == secret.split()


def test_names_of_files():
    secret = "secrets/db.txt serviceAccountKey.json a/terraform.tfstate.backup kubeconfig id_rsa.bak .kube/config .env~"
    secret += " .vault_pass .terraformrc local.settings.json cypress.env.json"
    plain = "secrets/store.py src/secrets.py id_rsa.pub docs/secrets.md kubeconfig.go keyboard.json README.md.bak"
    assert [path for path in f"{secret} {plain}".split() if is_secret_file(path)] == secret.split()


@pytest.fixture
def known(tmp_path, monkeypatch):
    def with_(variables, files):
        project = Project(tmp_path, {"src/display.py": "mode = 'staging'\n"})
        project.write(files)
        monkeypatch.setattr(os, "environ", {"PATH": os.environ["PATH"]} | variables)
        return known_secrets(project.root)

    return with_


def test_env_files_as_people_save_them(known):
    saved = '\ufeffA_KEY=first-one # why\r\nexport B_KEY="second one"\r\nODD=third_0123456\r\nHOST=db.example.org\r\n'
    secrets = known({}, {".env": saved, "apps/web/.env.local": "C_KEY='fourth-one'", ".env.example": "D_KEY=fifth-one"})
    shown = secrets.mask("first-one, second one, third_0123456, fourth-one, db.example.org, fifth-one")
    assert shown == "***, ***, ***, ***, db.example.org, fifth-one"


def test_a_word_that_the_repository_uses_is_no_secret(known):
    variables = {"A_PASSWORD": "display", "B_PASSWORD": "staging", "C_PASSWORD": "postgres", "D_PASSWORD": "swordfish"}
    shown = known(variables, {}).mask("display staging postgres swordfish src/swordfish.py")
    assert shown == "display staging postgres *** src/swordfish.py"


def test_a_value_is_known_inside_an_address_encoded_and_clipped(known):
    secrets = known({"DATABASE_URL": "postgres://me:p%40ss-w0rd@db/x", "API_KEY": VALUE}, {})
    assert secrets.mask(f"p@ss-w0rd p%40ss-w0rd {VALUE[:12]}…") == "*** *** ***…"


@pytest.mark.parametrize("form", ["printf %s {}", "printf %s '{}'", 'printf %s "it\'s {}"', "printf %s {}x"])
def test_the_form_with_variables_does_the_same(form):
    def printed(command):
        return subprocess.check_output(["bash", "-c", command], env={"MY_KEY": VALUE})

    instead = Secrets({VALUE: "MY_KEY"}).with_variables(form.format(VALUE))
    assert VALUE not in instead and printed(instead) == printed(form.format(VALUE))


@given(st.lists(st.integers(1, 90), min_size=1))
def test_output_is_masked_alike_however_it_arrives(sizes):
    secrets, output = Secrets({VALUE: "MY_KEY"}), f"a {VALUE}\n{KEY}TOKEN=x{VALUE[3:]}\n".encode() + b"\xff\n"
    written, held, rest = b"", b"", output
    for size in sizes:
        held, rest = held + rest[:size], rest[size:]
        settled = settled_length(held)
        written, held = written + secrets.mask_bytes(held[:settled]), held[settled:]
    assert written + secrets.mask_bytes(held + rest) == secrets.mask_bytes(output)


def test_what_the_tool_goes_on_using_stays_whole():
    document = {"outcome": "x", "scope": ["x"], "goal": "x", "branch": {"path": {"goal": "x", "outputs": ["x"]}}}
    expected = {"outcome": "x", "scope": ["x"], "goal": "X", "branch": {"path": {"goal": "X", "outputs": ["x"]}}}
    assert map_texts(document, str.upper) == expected


@pytest.mark.parametrize("piece", ["token:a", "-----BEGIN PRIVATE KEY", "://a:", "sk-"])
def test_a_flood_of_near_secrets_is_answered(piece):
    assert Secrets().mask(piece * 100_000 + f"\nTOKEN={VALUE}").endswith("TOKEN=***")
