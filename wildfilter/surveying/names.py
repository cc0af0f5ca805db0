"""What common software calls things. A known name lowers the evidence that a rule needs."""

import re

_TOKEN = r"(?=.*\d)(?=.*[a-z])(?:[\w.!-]*[a-z\d]{16}[\w.!-]*|[\da-f-]{36})"
_ON = "(-?1|true|yes|on)"
_VERB = "(action|do|act|a|mode|view|task|op|func|veaction|format|output|controller|route|p|page)"
_DOING = "(action|do|act|a|task|op|func)"
_FORMS = (
    r"(wp-|user_?|account/)?(log_?(in|on|out)|sign[_-]?(in|up))|captcha|send_?(to_?)?friend"
    r"|tell_?a_?friend|mailto|sharer|sharearticle|new(reply|thread|topic)|sendmessage|ucp"
    r"|print(thread|topic)|showpost|ratepic|addfav|ecard|(lost|forgot)[_-]?password|xmlrpc"
)
#: The first kind to cover a text wins. A text is a parameter, as `name=value`, or a path's last
#: segment, as `/name`, in lower case. White space separates the regexes.
_TABLE = {
    "paging": r"(page|paged|pg|start|offset|limitstart|st|seite|page_?n(o|um\w*))=\d+ p=\d\d?",
    "session": rf""".*(sess(ion)?[_-]?(id|key|token)|csrf.*|authtoken)={_TOKEN}
        (sess(ion)?|s|sid|oscsid|zenid|g2_gallerysid|cftoken|form_?(key|token))={_TOKEN}""",
    "tracking": r"(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|highlight|hilit)=.*",
    "view": r"""(\w+[_-])?(sort(ing)?|order_?by)([_-]?(by|order|dir\w*|field|key|type))?(=.*)?
        (\w+_)?(order|dir|direction|orderway)=(.*[\W_])?(asc|desc)(ending)?([\W_].*)? asc desc
        (\w+_)?order=(name|title|price|date|position|newest|rating) sk=[a-z] sd=[ad]
        ((product_list_)?limit|(items_?|results_?)?per_?page|page_?size)=.*
        (view|display|layout|\w*mode)=(grid|threaded|linear|hybrid) (use|set_?)lang?=.*
        (submit|set|id_)?currency=.* (useskin|styleid|slideshow|image_order)=.* wap2? imode
        variant=\d{9,} (\w*calend\w*|cal_?\w*|mini)=(\w+%2f)*\d{4}-\d\d.*""",
    "direction": r"(order|direction|by|\w*way)=.{0,30}",
    "version": r"(\w*version\w{0,2}|rev(ision)?)=\d+",
    "facet": r"""(filter(?!ed).*|facets?.*|fq|f(\[|%5b).*|query_type_.*|\w+_filter)=.*
        ((min|max)_?price|price(_?(min|max|range))?|colou?r|material|availability)=.*""",
    "print": rf"""print(page|view|er_friendly)?(={_ON})? {_VERB}=print(able|view)? tmpl=component
        format=(txt|pdf)""",
    "jump": r"(goto|anchor|msg|comment(_?id)?)=\d+",
    "revision": r"(oldid|diff|pathrev|r1|r2|rev2.*|annotate)=([\d.]+|prev|next|cur) rev=\d{10}",
    "action": rf"""(replytocom|like_comment|showcomment|remove_item|_wpnonce)=.*
        add[_-]?to[_-]?(cart|wishlist|compare|basket)=.* printable=yes
        shared?=(email|facebook|twitter|x|google.*|linkedin|pinterest|reddit|tumblr|.*whatsapp)
        (edit|ical|outlook-ical|popup|redlink)={_ON} goto=(new|last|next)\w+ feed=(rss2?|atom)\w*
        {_VERB}=(edit|diff|revisions|backlink|resendpwd|reply|quote|unwatch|purge|blame|{_FORMS})
        {_VERB}=(add_?to_?cart|buy_now|add_product|printpage|(get)?(last|new)post|findpost|feed)
        {_DOING}=(history|delete|reporttm|notify|findcomment|export_\w+)
        {_DOING}=(blobdiff\w*|commitdiff\w*|snapshot|rss|atom) view=(next|previous|unread)
        g2_controller=.* g2_view=(comment|slideshow|ecard)\..* redirect=no
        (tab_files|tab_details)=.* option=com_mailto format=(rss|atom|ical|opensearch)""",
    "tool": rf"{_DOING}=(info|index|recent|watch|report|media|raw) shared?=\D.* mobileaction=.*",
    "ending": "/(print|trackback|feed|rss|atom|share|email|edit|embed|reply|like|diff|unread|amp)",
    "tab": "/(history|info)",
    "form": rf"""/({_FORMS}|cart|basket|wishlist|favou?rites)
        (redirect.*|return.*|destination|back|came_from|referr?er|g2_return|fwd)=.*(%2f|/|%3f).*""",
    "search": r"/(\w+[_-]|catalog|site)?(search|suche|recherche|buscar?|ricerca)(_?results)?",
    "words": r"([qsk]|keys|keywords?|author(_id)?|search(word)?|(search_?)?(query|term|text))=.*",
    "detour": r"(c?path|cat_?id|category_id|manufacturers?_id|itemid|tag)=.*",
    "content": r"""(id|p|t|title|name|slug|file|url|lang\w*|locale|hl|cat|category|topic|article)=.*
        (post|sku|doc|node|event|tab|area|sa|section|chapter|part|letter|year|month|day|date|album)=.*
        ((product|item|article|photo|image|topic|page|user)s?(_?id)?|dl|download|full\w*|thumb\w*)=.*
        .*=(photos?|images?|gallery|videos?|reviews?|comments?|details?|full\w*|original|large)
        .*=(view|show|read|download|attach\w*|get|markup|blob|tree|article|item|profile|topic)
        \w*tab=.* .*=(spec\w*|faqs?|description|overview|features|about|map)
        /(index|default|readme)""",
    "download": "/(get|dl_?)?(downloads?|files?|attachments?|images?|fetch|load)",
}
KNOWN = {kind: re.compile("|".join(regexes.split())) for kind, regexes in _TABLE.items()}
#: The kinds of parameter that leave a page what it is, and those that make it no page.
REPEATING = ("session", "tracking", "view", "facet", "print", "jump")
PAGELESS = ("action", "revision")
is_idle = re.compile(r"[^=]*=(0|all|default)?|page=1").fullmatch
is_asset = re.compile(r"(?i)\.(css|js|ico|woff2?|ttf|eot)$").search
is_file = re.compile(r"(?i)\.(css|js|ico|jpe?g|png|gif|svg|webp|pdf|zip|gz|mp[34]|docx?)$").search
is_buster = re.compile(r"_|v(er)?|ts|r(a?nd(om)?)?|cb|\w*cache\w*").fullmatch
#: A language, a year, a date or a release picks other content.
is_edition = re.compile(
    r"(?i)[a-z]{2}([-_][a-z]{2,4})?|eng|deu|ger|fr[ae]|spa|ita|por|rus|jpn|zho|chi|nld|dut|pol|ara"
    r"|\w+(ish|ese)|german|french|italian|russian|dutch|deutsch|(19|20)\d\d([-/]?\d\d){0,2}"
    r"|v?\d+(\.\d+)+"
).fullmatch
#: The parameter by which one script serves many pages, such as `view=login`.
route_in = re.compile(
    rf"(?i)[?&]((?:{_VERB}|module)=[a-z](?:[a-z_/]|%2f){{2,40}})(?=[&;#]|$)"
).search
is_calendar = re.compile(r"(?i)[ck]alend|(?<![a-z])(cal|tribe-bar)(?![a-z])").search
is_events = re.compile(r"(?i)(?<![a-z])(j?events?(by\w+)?|agenda|termine|timeline)(?![a-z])").search
is_date_part = re.compile(
    r".*(date|day|week|month|year|view|display|precision).*|from|when|time|cal\w*|yr|ym|mo|dy|[ymd]"
).fullmatch
#: URLs that are known by their shape: the kind, the regex, and what replaces its match to give
#: the page. With None there is no page. The last regex, if any, must match others of the host.
SHAPES = [
    ("session", r";(?i:jsessionid|phpsessid|sessionid|sid)=[^/;?#]{8,}|/\(S\(\w+\)\)", "", ""),
    ("view", r"/(sort|order_?by|limit)([,:=][\w-]+|/(price|name|date))(/(asc|desc))?", "", ""),
    ("jump", r"(topic[=,]\d+)\.(msg\d+|new)([/;]topicseen)?", r"\1.0", ""),
    ("jump", r"[/;]prev_next[,=](prev|next)", "", ""),
    ("jump", r"/comment/\d+(#.*)?$", None, "/sites/[^/]+/files/"),
    ("detour", r"/collections/[^/]+/products/", "/products/", ""),
    ("detour", r"displayimage\.php\?album=(last\w+|top\w+|random)", None, r"album=\d"),
    ("revision", r"/(commit|blob|tree|src|raw|blame)/[\da-f]{40}/", None, "/(branch|master|main)/"),
    ("revision", r"[;&]hb=[\da-f]{40}", None, "a=blob.*hb=(HEAD|refs)"),
    ("detour", r"picture\.php\?/\d+/(most_|recent_|best_|tags|search)", None, r"\?/\d+/category/"),
    ("redirect", r"/\?p=\d+$", None, "/wp-json/oembed/"),
    ("action", r"/feeds/\d+/comments/|\.oembed$|/(share-post|email-post|post-edit)\.g", None, ""),
    ("jump", r"#(?![!/]).*", "", ""),  # after `#!` or `#/` comes the name of a page
    ("jump", r"(\.\d+/)post-\d+$", r"\1", ""),
    ("jump", r"(viewtopic|showthread)\.php\?(.*&)?p(id)?=\d", None, r"\.php\?(.*&)?(t|t?id)=\d"),
    ("action", r"Special(:|%3A)(WhatLinksHere|RecentChanges|UserLogin|CreateAccount)", None, ""),
    ("action", r"Special(:|%3A)(Contributions|MobileDiff|History|Search|Cite|Log\b)", None, ""),
    ("action", r"/(comment/reply|\d+/(quote|reply))/\d", None, ""),
    ("action", r"/(cart|wishlist|(product_)?compare)(/index)?/add/|/sendfriend/|/uenc/", None, ""),
    ("action", r"/wp-json/(oembed/|wp/v2/\w+/\d+$)", None, r"/wp-content/"),
    ("stray", r"/(android-app|ios-app|mailto|tel|javascript|whatsapp):", None, ""),
    ("stray", r"%1\$[ds]|%7B%7B|\{\{|\$(\{|%7B)|/undefined$", None, ""),
]
#: What a rule of each kind says for itself.
REASONS = {
    "session": "Session ids: the same pages come back under other tokens",
    "tracking": "Tracking parameters: they tell where a link stood, and leave the page as it is",
    "view": "Sort orders, views and currencies: the same items, shown in another way",
    "facet": "Facets: each combination of filters is another URL for the same list",
    "print": "Print views: the same text, for paper or for export",
    "revision": "Revisions: the same pages as they once were",
    "action": "Action links, such as reply, share, edit or export: no page of their own",
    "form": "Forms and widgets, such as login or share: another URL for each page that has one",
    "search": "Site search: its results only list pages that are elsewhere",
    "detour": "Detours: the same item again, for each list that leads to it",
    "jump": "Links into a page, such as to one post of a thread",
    "variant": "Variants: the same few values on page after page, each also fetched without them. "
    "Open one, since a tab with its own text looks the same in a log",
    "stamp": "Cache busters: the same files under new values. If you need the files, normalise",
    "calendar": "A calendar: a page for date after date. Check that its entries have other links",
    "loop": "Repeating segments: a relative link leads ever deeper into the same pages",
    "stray": "Broken links that come back under page after page, as relative ones do",
    "gone": "Dead links: these were answered with 404 or 410",
    "redirect": "Redirects, such as short links. Check that their targets are also linked directly",
}


def kind_of(text: str) -> str:
    """Look up a parameter or a `/segment`. An unknown one has the kind ""."""
    text = text[:200].lower()
    return next((kind for kind, known in KNOWN.items() if known.fullmatch(text)), "")
