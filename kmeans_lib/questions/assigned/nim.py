"""Student numbers, which people and spreadsheets write in more than one way."""

import re

NAME = "NIM"  # of the variable in which a student types it


def nim_key(text: object) -> str:
    """What is left without punctuation, letter case and the leading zeros that Excel drops.

    >>> nim_key("0021.A-7") == nim_key(" 21a7 ")
    True
    """
    return re.sub(r"[^0-9a-z]", "", str(text).casefold()).lstrip("0")
