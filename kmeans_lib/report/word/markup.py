"""Text for WordprocessingML, which we write directly where python-docx is too slow or lacks it."""

import re
from xml.sax.saxutils import escape

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    return NOT_IN_XML.sub("", text)


def xml_text(tag: str, text: str) -> str:
    return f'<{tag} xml:space="preserve">{escape(clean(text))}</{tag}>'


def run(text: str, bold: bool = False) -> str:
    return f"<w:r>{'<w:rPr><w:b/></w:rPr>' * bold}{xml_text('w:t', text)}</w:r>"


def paragraph(style: str, content: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'
