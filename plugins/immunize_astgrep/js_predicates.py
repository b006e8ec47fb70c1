"""The keys that JavaScript and TypeScript add to a guard's tests."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from immunize_astgrep import js_flow, js_modules, js_react
from immunize_astgrep import js_syntax as js
from immunize_astgrep.document import parts
from immunize_astgrep.js_names import matches_empty, string
from immunize_astgrep.js_project import ALIASES
from immunize_astgrep.predicates import first, some
from immunize_astgrep.spec import Captures, Predicate, Spec, Test, flag
from immunize_core import printable

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from immunize_astgrep.js import Script

_LOADERS = ("node", "transpiler", "vite", "bundler")
_TIMES = ("import", "render", "server")
_WAIVER = re.compile(r"(?:es|ox)lint-disable(?:-next-line|-line)?\b|biome-ignore|@(?=ts-)")
_WHOLE_FILE = re.compile(r"lint-disable(?!-)|@ts-nocheck")


def _related(nodes: Callable[[Script, SgNode], Iterable[SgNode | None]]) -> Predicate:
    return some(nodes)  # type: ignore[arg-type]  # These predicates only ever meet a Script.


def _named(name_of: Callable[[Script, SgNode], Iterable[str]]) -> Predicate:
    """Make a predicate that takes a list of names, one of which must apply."""

    def build(spec: Spec) -> Test:
        wanted = spec.names()
        return lambda doc, node, found: found if any(map(wanted, name_of(doc, node))) else None

    return build


def _searched(text_of: Callable[[Script, SgNode], str | None]) -> Predicate:
    """Make a predicate that takes a regex, which some text must hold."""

    def build(spec: Spec) -> Test:
        search = spec.regex().search

        def holds(doc: Script, node: SgNode, found: Captures) -> Captures | None:
            text = text_of(doc, node)
            return found if text is not None and search(text) else None

        return holds

    return build


def _captured(text_of: Callable[[Script, SgNode], str | None]) -> Predicate:
    """Make a predicate that holds where there is a text, and captures it as a metavariable."""

    def build(spec: Spec) -> Test:
        name = spec.variable()
        assert spec.compiler
        spec.compiler.variables.add(name)

        def holds(doc: Script, node: SgNode, found: Captures) -> Captures | None:
            text = text_of(doc, node)
            return None if text is None else {**found, name: text}

        return holds

    return build


def _same_variable(spec: Spec) -> Test:
    name = spec.variable()
    assert spec.compiler
    spec.compiler.wanted.append((name, spec))

    def holds(doc: Script, node: SgNode, found: Captures) -> Captures | None:
        other = found.get(name)
        if other is None or isinstance(other, (str, list)) or js.plain(other) != js.plain(node):
            return None
        return found if doc.binding(other) == doc.binding(node) else None

    return holds


def _declarations(doc: Script, node: SgNode) -> list[SgNode]:
    binding = doc.binding(node)
    if binding is None:
        return []
    return [binding.scope if binding.kind in ("parameter", "catch") else binding.declaration]


def _exported(spec: Spec) -> Test:
    test = spec.test()

    def holds(doc: Script, node: SgNode, found: Captures) -> Captures | None:
        there = js_modules.exported(doc, node)
        # Nodes of another file cannot be reported or rewritten here, so they are not captured.
        return found if there and test(*there, found) is not None else None

    return holds


def _is_unresolved(doc: Script, node: SgNode) -> bool:
    source = js_modules.import_of(doc, node)
    if source is None or not source.specifier.startswith((".", *ALIASES)):
        return False
    return doc.package.located(source.specifier) is None


def _is_global(doc: Script, node: SgNode) -> bool:
    return node.kind() in js.NAMES and not doc.binding(node) and js.is_read(node)


def _is_reassigned(doc: Script, node: SgNode) -> bool:
    binding = doc.binding(node)
    return bool(binding and doc.scopes.assignments(binding))


def _is_parsed(doc: Script, node: SgNode) -> bool:
    """Whether the grammar understood the top-level statement; Flow types, for one, derail it."""
    statement = [node, *doc.ancestors(node)][-2:][0]
    return doc.root.kind() != "ERROR" and not doc.of_kind("ERROR", statement)


def _tested(doc: Script, node: SgNode) -> Iterator[SgNode]:
    for condition in js_flow.conditions(node):
        yield from _spelled_out(doc, condition.test, 2)


def _spelled_out(doc: Script, test: SgNode, depth: int) -> Iterator[SgNode]:
    """The nodes of a condition, and those of the variables and functions that it names."""
    for node in test.find_all(pattern="$_"):
        yield node
        binding = doc.binding(node) if depth and node.kind() == "identifier" else None
        if binding and binding.value and len(binding.value.text()) < 400:
            yield from _spelled_out(doc, binding.value, depth - 1)


def _found(truth: bool) -> Predicate:
    def tests(doc: Script, node: SgNode) -> Iterator[SgNode]:
        for test, holds in js_flow.conditions(node, doc.scopes.value):
            if holds is truth:
                yield test

    return _related(tests)


def _reached_from(spec: Spec) -> Test:
    assert spec.compiler
    test, search = spec.test(), spec.compiler.required_search(spec)

    def holds(doc: Script, node: SgNode, found: Captures) -> Captures | None:
        binding = doc.binding(js.chain_root(node))
        for other in search(doc, binding.scope if binding else doc.root):
            result = test(doc, other, found)
            if result is not None and js_flow.leads_to(other, node):
                return result
        return None

    return holds


def _runs_at(spec: Spec) -> Test:
    spec.only("time", "every")
    times = [item.choice(_TIMES) for item in spec["time"].items()]
    test = spec["every"].test() if "every" in spec else None

    def holds(doc: Script, node: SgNode, found: Captures) -> Captures | None:
        for time, way in js_react.runners(node, doc.scopes):
            if time in times and all(
                not test or first(test, doc, [n], found) is not None for n in way
            ):
                return found
        return None

    return holds


def _unlisted(doc: Script, argument: SgNode) -> str | None:
    call, listed = js.passed_to(argument), doc.scopes.value(argument)
    given = js.arguments(call) if call and listed.kind() == "array" else []
    callback = doc.scopes.function(given[-2]) if len(given) > 1 else None
    if callback is None or any(entry.kind() == "spread_element" for entry in parts(listed)):
        return None
    missing = js_react.unlisted(given[-2], listed, doc.scopes)
    return ", ".join(f"`{printable(name)}`" for name in missing) or None


def _waivers(doc: Script, node: SgNode) -> str:
    """What the linter comments in force at a node switch off; `all` for one that names nothing."""
    span, rules = node.range(), []
    for comment in doc.of_kind("comment") if _WAIVER.search(doc.text) else ():
        text, line = comment.text(), comment.range().end.line
        applies = line >= span.start.line - 1 or _WHOLE_FILE.search(text)
        if line <= span.end.line and applies and (waiver := _WAIVER.search(text)):
            rules.append(text[waiver.end() :].strip(" */") or "all")
    return "\n".join(rules)


def _completed(doc: Script, node: SgNode) -> str | None:
    is_literal = node.kind() in ("string", "template_string")
    specifier = string(node, doc.scopes) if is_literal else None
    return doc.package.completed(specifier) if specifier else None


def _module_type(doc: Script, node: SgNode) -> list[str]:
    return [doc.facts.module_type(doc.path) or "unknown"]


def _loader(spec: Spec) -> Test:
    wanted = [item.choice(_LOADERS) for item in spec.items()]
    return lambda doc, node, found: found if doc.package.loader in wanted else None


def _tsconfig(spec: Spec) -> Test:
    wanted = [(key, item.names()) for key, item in spec.entries()]

    def holds(doc: Script, node: SgNode, found: Captures) -> Captures | None:
        options = doc.package.compiler_options
        if options is None:
            return None
        agrees = all(test(str(options.get(key, "unset")).lower()) for key, test in wanted)
        return found if agrees else None

    return holds


PREDICATES: dict[str, Predicate] = {
    "bare": _related(lambda doc, node: [js.unwrap(node, awaits=True)]),
    "called": _named(lambda doc, node: filter(None, [js.called_name(node)])),
    "receiver": _related(lambda doc, node: [js.receiver(node)]),
    "root": _related(lambda doc, node: [js.chain_root(node)]),
    "passed_to": _related(lambda doc, node: [js.passed_to(node)]),
    "string": _searched(lambda doc, node: string(node, doc.scopes)),
    "matches_empty": flag(lambda doc, node: matches_empty(doc.scopes.value(node))),
    "async": flag(lambda doc, node: js.is_async(node)),
    "in_type": flag(lambda doc, node: js.in_type(node)),
    "parsed": flag(_is_parsed),
    "named": _named(lambda doc, node: [js.function_name(node)]),
    "global": flag(_is_global),
    "declaration": _related(_declarations),
    "definition": _related(lambda doc, node: [doc.scopes.function(node)]),
    "exported": _exported,
    "unresolved": flag(_is_unresolved),
    "reassigned": flag(_is_reassigned),
    "is": _same_variable,
    "guarded": _related(_tested),
    "found_true": _found(True),
    "found_false": _found(False),
    "caught": flag(lambda doc, node: js_flow.is_caught(node)),
    "irregular": flag(lambda doc, node: js_flow.irregularity(node)),
    "why_irregular": _captured(lambda doc, node: js_flow.irregularity(node) or None),
    "reached_from": _reached_from,
    "waived": _searched(_waivers),
    "component": flag(lambda doc, node: js_react.is_component(node)),
    "runs_at": _runs_at,
    "leaves_out": _captured(_unlisted),
    "module_type": _named(_module_type),
    "loader": _loader,
    "depends_on": _named(lambda doc, node: doc.package.dependencies),
    "manifest_has": _named(lambda doc, node: doc.package.manifest),
    "scripts": _searched(lambda doc, node: doc.package.scripts),
    "tsconfig": _tsconfig,
    "incomplete": flag(lambda doc, node: _completed(doc, node) is not None),
    "completes_to": _captured(lambda doc, node: _completed(doc, node) or None),
}
