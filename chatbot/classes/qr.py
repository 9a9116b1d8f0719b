import segno
from django.utils.safestring import SafeString, mark_safe


def qr_code(address: str) -> SafeString:
    """Inline SVG, black on white in any colour scheme."""
    # Any mask scans. Trying all eight takes most of the time, which a class of cards would feel.
    code = segno.make_qr(address, error="m", mask=2)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))
