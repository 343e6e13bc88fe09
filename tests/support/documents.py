"""Builds small PDF, Office, EPUB and ZIP files, and reads files back."""

import io
import zipfile

from openpyxl import Workbook

from asergraph.core.document import Document


def get_paragraphs(items):
    """Return the paragraphs of the documents among `items`, with whitespace collapsed."""
    texts = (text for item in items if isinstance(item, Document) for text in item.text.split("\n\n"))
    return [" ".join(text.split()) for text in texts if text.strip()]


def build_zip(members, compression=zipfile.ZIP_DEFLATED):
    """Return a ZIP file of `members`, a mapping from name to content."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_docx(body, prolog="", **other_members):
    """Return a Word file whose body is the XML `body`."""
    members = {f"word/{name}.xml": xml for name, xml in other_members.items()}
    xml = f'{prolog}<w:document xmlns:w="urn:word"><w:body>{body}</w:body></w:document>'
    return build_zip({"word/document.xml": xml} | members)


def build_epub(chapters, other_members=None):
    """Return a book of the XHTML bodies `chapters`, which its manifest and archive list in reverse order."""
    indexes = range(len(chapters))
    manifest = "".join(f'<item id="c{index}" href="text/c%20{index}.xhtml"/>' for index in reversed(indexes))
    spine = "".join(f'<itemref idref="c{index}"/>' for index in indexes)
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="book/package.opf"/></container>',
        "book/package.opf": f"<package><manifest>{manifest}</manifest><spine>{spine}</spine></package>",
    }
    for index in reversed(indexes):
        members[f"book/text/c {index}.xhtml"] = f"<html><head><title/></head><body>{chapters[index]}</body></html>"
    return build_zip(members | (other_members or {}))


def build_xlsx(**sheets):
    """Return a workbook with the rows of each of `sheets`."""
    workbook = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def build_pdf(pages, trailer=""):
    """Return a PDF file. A page is a list of (x, y, font size, text), or None for one that is only an image."""
    page_ids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{page_ids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for lines in pages:
        content = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
        if lines is not None:
            content = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in lines)
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    pdf, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(pdf):010} 00000 n \n"
        pdf += f"{number} 0 obj\n{body}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(pdf)}\n%%EOF\n"
    return (pdf + table + end).encode()
