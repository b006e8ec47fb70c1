"""A last set of scenarios, with shared instances, libraries and more kinds of command."""

import pytest

from tests.learn.play import Scenario, play, use_tools

pytestmark = pytest.mark.toolchain

MAILER = """
class Mailer:
    def deliver(self, to, subject=""):
        return to


mailer = Mailer()


def get_mailer():
    return mailer
"""
FLAT = {"mail.py": MAILER, "config.py": "config = {'smtp_host': 'h'}\nPORTS = {'web': 80}\n"}
MODELS = "import pydantic\n\n\nclass Order(pydantic.BaseModel):\n    placed_at: int = 0\n"
JS = {
    "package.json": '{"type": "module"}',
    "src/index.js": "export * from './dates.js';\n",
    "src/dates.js": "export const formatDate = (d) => d;\n",
    "src/queue.js": "export class Queue { enqueue(x) {} }\n",
}
NEEDS_ENV = (
    "import argparse\np = argparse.ArgumentParser()\np.add_argument('--env', required=True)\n"
)


def code(text, *fix, path="run.py", command="python run.py", files=FLAT, **more):
    suffix = path.rpartition(".")[2]
    return Scenario({**files, path: text}, command, {path: fix}, suffix=suffix, **more)


def node(text, *fix, **more):
    return code(text, *fix, path="src/run.js", command="node src/run.js", files=JS, **more)


def command(fails, passes, files, **more):
    return Scenario(files, fails, passes=passes, suffix="", **more)


SCENARIOS = {
    "a shared instance": code(
        "from mail import mailer\n\nmailer.send_now('a')\n",
        *("send_now", "deliver"),
        caught=("import mail\n\nmail.mailer.send_now(x)\n",),
    ),
    "a common method, from a factory": code(
        "from mail import get_mailer\n\nm = get_mailer()\nm.send('a')\n",
        *("m.send", "m.deliver"),
        caught=("from mail import get_mailer\n\nget_mailer().send(x)\n",),
        quiet=("def f(sock):\n    sock.send(b'')\n",),
    ),
    "a keyword, with a fixture": code(
        "import pytest\nfrom mail import Mailer\n\n\n@pytest.fixture\ndef out():\n"
        "    return Mailer()\n\n\ndef test_it(out):\n    assert out.deliver('a', title='b')\n",
        *("title", "subject"),
        path="test_mail.py",
        command="python -m pytest -v",
        caught=("def f(self):\n    self.mailer.deliver(to, title=t)\n",),
        quiet=("def f(page):\n    page.render(title=1)\n",),
    ),
    "a field of a model": code(
        "from models import Order\n\norder = Order()\nprint(order.created_at)\n",
        *("created_at", "placed_at"),
        files={"models.py": MODELS},
        caught=("def f(orders):\n    return sorted(orders, key=lambda order: order.created_at)\n",),
    ),
    "a method of a data frame": code(
        "import pandas as pd\n\ndf = pd.DataFrame({'a': [1]})\ndf.order_by('a')\n",
        *("order_by", "sort_values"),
        caught=("import pandas\n\ndf = pandas.DataFrame(rows)\ndf.order_by('b')\n",),
        quiet=("def f(query):\n    query.order_by('a')\n",),
    ),
    "a method of a string": code(
        "def f(line):\n    return line.starts_with('#')\n\n\nf('a')\n",
        *("starts_with", "startswith"),
        caught=("def g(name):\n    return name.starts_with('_')\n",),
    ),
    "a key of a lower-case mapping": code(
        "import config\n\nprint(f\"{config.config['host']}\")\n",
        *("'host", "'smtp_host"),
        caught=("from config import config\n\nconfig['host']\n",),
        quiet=("from config import PORTS\n\nPORTS['host']\n",),
    ),
    "a class from a flat module": code(
        "from mail import EmailSender\n\nEmailSender()\n",
        *("EmailSender", "Mailer"),
        caught=("def f():\n    from mail import EmailSender\n",),
    ),
    "a flat module": code(
        "import mailing\n\nmailing.Mailer()\n",
        *("mailing", "mail"),
        caught=("from mailing import mailer\n",),
    ),
    "from a subfolder": Scenario(
        {"api/mail.py": MAILER, "api/run.py": "import mail\n\nmail.make_mailer()\n"},
        "cd api && python run.py",
        {"api/run.py": ("make_mailer", "get_mailer")},
        caught=("from api import mail\n\nmail.make_mailer()\n",),
    ),
    "through a barrel file": node(
        "import { prettyDate } from './index.js';\n",
        *("prettyDate", "formatDate"),
        caught=("import { prettyDate } from './src/index.js';\n",),
    ),
    "a namespace import": node(
        "import * as dates from './dates.js';\ndates.toText(1);\n",
        *("toText", "formatDate"),
        caught=("import * as d from './src/dates.js';\nd.toText(2);\n",),
    ),
    "a method that arrays have": node(
        "import { Queue } from './queue.js';\nconst jobs = new Queue();\njobs.push(1);\n",
        *("push", "enqueue"),
        caught=("import { Queue } from './src/queue.js';\nnew Queue().push(2);\n",),
        quiet=("const jobs = [];\njobs.push(1);\n",),
    ),
    "a make target": command(
        "make tests", "make test", {"Makefile": "test:\n\ttrue\n"}, caught=("make tests V=1",)
    ),
    "a script that is not executable": command(
        "./check.sh",
        "sh check.sh",
        {"check.sh": "true\n"},
        caught=("./check.sh all",),
        quiet=("sh check.sh",),
    ),
    "a missing flag": command(
        "python d.py",
        "python d.py --env dev",
        {"d.py": NEEDS_ENV + "p.parse_args()\n"},
        caught=("python d.py",),
        quiet=("python d.py --env=prod", "python other.py"),
    ),
    "the project's own launcher": command(
        "runjobs --all",
        "bin/runjobs --all",
        {"bin/runjobs": "#!/bin/sh\n", "setup.sh": "chmod +x bin/runjobs\n"},
        between="sh setup.sh",
        caught=("runjobs",),
        quiet=("bin/runjobs",),
    ),
    "an npm script with another name": command(
        "npm run lint",
        "npm run lint:js",
        {"package.json": '{"scripts": {"lint:js": "true"}}'},
        caught=("npm run lint -- --fix",),
        quiet=("npm run lint:js",),
    ),
    "an off-by-one": code("xs = [1]\nxs[len(xs)]\n", "len(xs)", "len(xs) - 1"),
    "an attribute was added": Scenario(
        {**FLAT, "run.py": "from mail import mailer\n\nmailer.sent\n"},
        "python run.py",
        {"mail.py": ("class Mailer:", "class Mailer:\n    sent = 0")},
    ),
    "the module was moved": Scenario(
        {**FLAT, "run.py": "import post\n"}, "python run.py", {"post.py": MAILER}
    ),
    "a name that was set too late": code("go()\ndef go(): ...\n", "go()\ndef", "print()\ndef"),
    "a keyword given twice": code(
        "from mail import mailer\n\nmailer.deliver('a', to='b')\n", "to=", "subject="
    ),
    "a key of a reply": code(
        "import json\n\nREPLY = json.loads('{\"b\": 1}')\nREPLY['a']\n", "['a']", ".get('a')"
    ),
    "undefined in JavaScript": node("const xs = [];\nxs[0].id;\n", ".id", "?.id"),
    "the method was added in JavaScript": Scenario(
        {**JS, "run.js": "import { Queue } from './src/queue.js';\nnew Queue().drain();\n"},
        "node run.js",
        {"src/queue.js": ("enqueue", "drain() {} enqueue")},
    ),
    "fewer tests": command(
        "python -m pytest",
        "python -m pytest test_a.py",
        {"test_a.py": "def test_a(): ...\n", "test_b.py": "import nothing\n"},
    ),
    "the failure was ignored": command("make tests", "make test || true", {"Makefile": "test:\n"}),
    "the target was added": Scenario(
        {"Makefile": "lint:\n"}, "make test", {"Makefile": "lint:\ntest:\n"}
    ),
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(repo, monkeypatch, name):
    use_tools(monkeypatch)
    play(repo, SCENARIOS[name])
