"""Rebuilds the lists of member names that libraries have: `python -m tests.learn.known_names`.

Each file has the language's own names, a blank line, and those of other common classes.
"""

import subprocess
import textwrap

from tests.support import ROOT, TOOLS

PYTHON = """
import importlib, inspect, sys, warnings
warnings.simplefilter("ignore")
def members(cls):
    return {n for n in [*dir(cls), *getattr(cls, "__static_attributes__", ())] if n[0].islower()}
core = {n for cls in (str, bytes, list, dict, set, tuple, int, float) for n in members(cls)}
odd = {"antigravity", "this", "idlelib", "turtle", "turtledemo", "tkinter", "test", "pydoc"}
names = [name for name in sys.stdlib_module_names - odd if name[0] != "_"]
names += "concurrent.futures http.client http.server urllib.parse urllib.request".split()
names += "xml.etree.ElementTree unittest.mock requests httpx flask numpy pandas pydantic".split()
names += "email.message sqlalchemy sqlalchemy.orm pytest click".split()
wide = set()
for name in names:
    try:
        module = importlib.import_module(name)
    except ImportError:
        continue
    for title, value in vars(module).items():
        if inspect.isclass(value) and title[0] != "_":
            wide |= members(value)
print(*sorted(core)); print(*sorted(wide - core))
"""
SCRIPT = """
const members = (value) => [value, value?.prototype].flatMap((holder) =>
  holder ? Object.getOwnPropertyNames(holder).filter((name) => /^[a-z]/.test(name)) : []);
const core = new Set([Array, String, Map, Set, Promise, Number, Function].flatMap(members));
const holders = [globalThis];
for (const name of [...require("module").builtinModules, "express", "react"]) {
  try { if (name[0] !== "_") holders.push(require(name)); } catch {}
}
const inner = (holder) => Object.getOwnPropertyNames(holder).flatMap((name) => {
  try { return /^[A-Z]|^(request|response|application)$/.test(name) ? members(holder[name]) : []; }
  catch { return []; }
});
const web = `contains append prepend remove toggle closest focus blur click render update insert
  query exec save findOne findMany findById findAll getItem setItem removeItem getAttribute
  setAttribute querySelector querySelectorAll appendChild setState dispatch
  subscribe`.split(/\\s+/);
const wide = new Set([...holders.flatMap(inner), ...web].filter((name) => !core.has(name)));
console.log([...core].sort().join(" ") + "\\n" + [...wide].sort().join(" "));
process.exit();
"""

if __name__ == "__main__":
    for language, argv in {
        "python": [TOOLS / "py/bin/python", "-c", PYTHON],
        "javascript": [TOOLS / "conda/bin/node", "--no-warnings", "-e", SCRIPT],
    }.items():
        printed = subprocess.check_output(argv, cwd=TOOLS / "js", encoding="utf-8").splitlines()
        text = "\n\n".join(textwrap.fill(line, 100) for line in printed[-2:])
        path = ROOT / "plugins/immunize_learn/data" / f"{language}-names.txt"
        path.write_text(text + "\n", encoding="utf-8")
