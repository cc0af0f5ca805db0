"""Nutch's urlnormalizer-querystring, which sorts a query's parameters."""

from wildfilter.formats.common.java_url import with_port
from wildfilter.formats.nutch.normalisers.basic import parsed_url, unusual_or
from wildfilter.model.normaliser import Step


def _sort_query(url: str) -> str:
    """Sort the query. A URL that has one loses its user info."""
    parsed = parsed_url(url)
    if not parsed.query:
        return url
    parameters = parsed.query[1:].rstrip("&").split("&")  # Java's split drops empty last parts
    parameters.sort(key=lambda text: text.encode("utf-16-be", "surrogatepass"))
    place = with_port(parsed.host, parsed.port)
    return f"{parsed.scheme}://{place}{parsed.path}?{'&'.join(parameters)}{parsed.fragment}"


SORT_QUERY = Step("urlnormalizer-querystring", None, _sort_query, unusual_or(r"\?"))
