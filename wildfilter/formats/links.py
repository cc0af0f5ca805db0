"""Links as a crawler splits and resolves them before it tests them."""

import re

#: The scheme, the user, the host and port, the path, and the query.
LINK_PARTS = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*://)([^/?#]*@)?([^/?#]*)([^?#]*)([^#]*)")
