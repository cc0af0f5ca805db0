"""A decide-rule bean for Heritrix 3, whose regexes must match the whole URL."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from wildfilter.engine.rewriting.combined import check_dialect
from wildfilter.engine.rewriting.spelling import for_whole_match
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.common.include_exclude import Entry, as_lists, own_text
from wildfilter.formats.common.rule_comments import Comments, in_xml
from wildfilter.formats.heritrix.rules import PACKAGE
from wildfilter.formats.heritrix.views import AS_HERITRIX_LEAVES_THEM, tidied
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import normalised
from wildfilter.regexes.charset import chars
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.simplify import anchored
from wildfilter.regexes.tree import ANY_RUN, Anchor, Chars, Repeat, items_of, seq

_SPRING_OPENING = re.compile(r"[#$]\{")  # it evaluates #{...}, and may fill in ${...}
_ESCAPING = replace(writer.JAVA_RULES, escaped="#$")
_FORM = normalised(Repeat(Chars(~chars(":")), 1, None), AS_HERITRIX_LEAVES_THEM)
_REWRITING = Rewriting("Heritrix", tidied, AS_HERITRIX_LEAVES_THEM)
_PLACE = """\
<!-- In crawler-beans.cxml, put this in the list of rules of the bean "scope", just before
     PrerequisiteAcceptDecideRule. It rejects what the filter rejects, and accepts nothing. -->
"""
_JOB = """\
<beans><bean id="scope" class="{package}.DecideRuleSequence"><property name="rules"><list>
<bean class="{package}.AcceptDecideRule"/>
{rule}</list></property></bean></beans>
"""
_NOTE = (
    "the bean also rejects stylesheets, images and seed redirects, so the filter must "
    "accept those that you need; seeds bypass it"
)


def write(node: Node, options: WriteOptions) -> Writing:
    check_dialect(node, writer.JAVA_RULES)
    lists = as_lists(node, _FORM)
    comments = Comments(node, options.documents)
    beans = [_rejecting("NotMatchesList", lists.include, comments)] if lists.include else []
    if lists.exclude or not beans:
        beans.append(_rejecting("MatchesList", lists.exclude, comments))
    root = beans[0]
    if len(beans) > 1:
        root = Element("bean", {"class": f"{PACKAGE}.DecideRuleSequence"})
        _list(root, "rules").extend(beans)
    root[:0] = _xml_comments(comments.heading)
    root.extend(_xml_comments(comments.rest()))
    indent(root)
    text = f"{_PLACE}{tostring(root, encoding='unicode')}\n"
    job = _JOB.format(package=PACKAGE, rule=text)
    return Writing(text, (AS_HERITRIX_LEAVES_THEM,), (_NOTE,), job, _REWRITING)


def excludes(node: Node) -> list[str]:
    """Return the patterns that, between them, match the URLs that the node rejects."""
    return [_pattern(entry) for entry in as_lists(node, _FORM, includes=False).exclude]


def _rejecting(kind: str, entries: list[Entry], comments: Comments) -> Element:
    bean = Element("bean", {"class": f"{PACKAGE}.{kind}RegexDecideRule"})
    SubElement(bean, "property", name="decision", value="REJECT")
    values = _list(bean, "regexList")
    for entry in entries:
        pattern = _pattern(entry)
        values.extend(_xml_comments(comments.above(entry.tests, pattern)))
        SubElement(values, "value").text = pattern
    return bean


def _pattern(entry: Entry) -> str:
    own = own_text(entry)
    if own and not _SPRING_OPENING.search(own) and (text := for_whole_match(own)):
        return text
    tree = anchored(entry.tree)
    items = items_of(tree)
    whole = seq(*items[:-1]) if items[-1:] == (Anchor.END,) else seq(tree, ANY_RUN)
    pattern = writer.write(whole, writer.JAVA_RULES) or "^$"
    return writer.write(whole, _ESCAPING) if _SPRING_OPENING.search(pattern) else pattern


def _xml_comments(notes: list[str]) -> list[Element]:
    return [Comment(in_xml(note)) for note in notes if note.strip()]  # type: ignore[misc]


def _list(bean: Element, name: str) -> Element:
    return SubElement(SubElement(bean, "property", name=name), "list")
