"""Makers of real files to drop. Each writes the path that it is given, and returns it."""

import io
import subprocess
import wave
import zipfile
from email.message import EmailMessage
from fractions import Fraction
from pathlib import Path
from xml.sax.saxutils import escape

import needs
from PIL import Image, ImageDraw, ImageFont

from brain2d.readers import extras

WHISPER = Path(__file__).parents[2] / ".venv" / "cache" / "whisper-tiny"
MEMO = "Remember to call the plumber tomorrow."
_CODECS = {".m4a": "aac", ".mp3": "mp3", ".ogg": "libopus", ".opus": "libopus", ".webm": "libopus"}


def need_extra(extra):
    needs.need(extras.is_installed(extra), f"the {extra} extra")


def speech_model():
    """The value for `voice.model`."""
    need_extra("voice")
    needs.need(WHISPER.is_dir(), "the speech model that .ci/whisper makes")
    return str(WHISPER)


def picture(text, size=(900, 300), ink="black", ground="white"):
    """A tab in a line starts a second column."""
    image = Image.new("RGB", size, ground)
    font = ImageFont.load_default(30)
    for row, line in enumerate(text.split("\n")):
        for column, words in enumerate(line.split("\t")):
            ImageDraw.Draw(image).text((30 + column * size[0] // 2, 30 + 44 * row), words, ink, font)
    return image


def screenshot(path, text="Boiler service on Friday\nThe engineer comes at nine", **options):
    if path.suffix.lower() == ".heic":
        need_extra("ocr")
        import pillow_heif

        pillow_heif.register_heif_opener()
    picture(text, **options).save(path)
    return path


def scanned_pdf(path, text="Invoice for the garden fence"):
    """With no text, a blank sheet with a scanner's specks."""
    sheet = picture(text, (850, 1100), ground=(246, 245, 240))
    for speck in range(40):
        ImageDraw.Draw(sheet).point((speck * 379 % 850, speck * 613 % 1100), "gray")
    sheet.save(path, "PDF", resolution=100, title="")
    return path


def pdf(path, *pages, title="", locked=False):
    """Each page is its lines as they are printed, in Courier."""

    def string(text):
        return f"<{text.encode('cp1252').hex()}>"

    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        f"<< /Title {string(title)} /Author (Ada Okafor) /CreationDate (D:20260304101500Z) >>",
    ]
    for page in pages:
        lines = " ".join(f"{string(line)} Tj T*" if line else "T*" for line in page.split("\n"))
        content = f"BT /F 11 Tf 14 TL 60 780 Td {lines} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    trailer = f"<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {lock if locked else ''} >>"
    path.write_text(f"{body}{table}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF\n")
    return path


def paragraph(text, style=None, level=None, hidden=""):
    """For `docx`. A level makes it a bullet."""
    marks = f'<w:pStyle w:val="{style}"/>' if style else ""
    marks += "" if level is None else f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    unseen = f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>{escape(hidden)}</w:t></w:r>" if hidden else ""
    return f"<w:p><w:pPr>{marks}</w:pPr><w:r><w:t>{escape(text)}</w:t></w:r>{unseen}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(path, *blocks):
    """Of `paragraph`s and `table`s."""
    schemas = "http://schemas.openxmlformats.org"
    levels = "".join(f'<w:lvl w:ilvl="{level}"><w:numFmt w:val="bullet"/></w:lvl>' for level in range(3))
    parts = {
        "document": f"<w:body>{''.join(blocks)}</w:body>",
        "styles": "".join(
            f'<w:style w:type="paragraph" w:styleId="{name.replace(" ", "")}">'
            f'<w:name w:val="{name}"/></w:style>'
            for name in ("Title", "Heading 1", "Heading 2")
        ),
        "numbering": f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{schemas}/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/></Types>',
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
            "</Relationships>",
        )
        for name, content in parts.items():
            xml = f'<w:{name} xmlns:w="{schemas}/wordprocessingml/2006/main">{content}</w:{name}>'
            archive.writestr(f"word/{name}.xml", xml)
    return path


def eml(path, body="The quote is attached.", *, subject="Quote for the roof", html=None, attachments=None):
    """`attachments` maps names to bytes."""
    message = EmailMessage()
    message["From"] = "Zoë Brandt <zoe@example.org>"
    message["To"] = "owner@example.org"
    message["Date"] = "Tue, 03 Mar 2026 09:30:00 +0100"
    message["Subject"] = subject
    message.set_content(body)
    if html:
        message.add_alternative(html, subtype="html")
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    path.write_bytes(message.as_bytes())
    return path


def _spoken(words):
    command = [needs.program("espeak-ng"), "-v", "en-us", "-s", "140", "--stdin", "--stdout"]
    return subprocess.run(command, input=words.encode(), capture_output=True, check=True).stdout


def _add_sound(target, stream, wav):
    import av

    with av.open(io.BytesIO(wav)) as source:
        for frame in source.decode(audio=0):
            target.mux(stream.encode(frame))
    target.mux(stream.encode(None))


def memo(path, words=MEMO):
    """Speech, as wav, m4a, mp3, ogg, opus or webm."""
    need_extra("voice")
    import av

    with av.open(str(path), "w") as target:
        stream = target.add_stream(_CODECS.get(path.suffix.lower(), "pcm_s16le"), rate=48000, layout="mono")
        _add_sound(target, stream, _spoken(words))
    return path


def silence(path, seconds=5):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 16000 * seconds))
    return path


def video(path, slides=("Sowing", "Watering", "Harvest"), *, words=None, subtitles=(), title=None):
    """A second for each slide and each subtitle. Subtitles need an mp4; an empty slide is black."""
    need_extra("video")
    import av

    with av.open(str(path), "w") as target:
        if title:
            target.metadata["title"] = title
        film = target.add_stream("h264", rate=5, width=320, height=180, pix_fmt="yuv420p")
        sound = target.add_stream("aac", rate=48000, layout="mono") if words else None
        if subtitles:
            track = target.add_stream("mov_text")
            track.codec_context.subtitle_header = b"[Script Info]\nScriptType: v4.00+\n"
        for slide in slides:
            image = picture(slide, (320, 180), "white", "navy" if slide else "black")
            for _ in range(5):
                target.mux(film.encode(av.VideoFrame.from_image(image)))
        target.mux(film.encode(None))
        if sound:
            _add_sound(target, sound, _spoken(words))
        for second, line in enumerate(subtitles):
            packet = av.Packet(len(line.encode()).to_bytes(2) + line.encode())
            packet.stream, packet.time_base = track, Fraction(1, 1000)
            packet.pts = packet.dts = second * 1000
            packet.duration = 1000
            target.mux(packet)
    return path
