"""The explorer and Swagger UI. They load only this service's files, by relative URLs that work behind a proxy."""

from pathlib import Path
from typing import Any, override

from fastapi import APIRouter, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles

EXPLORER_DIRECTORY = Path(__file__).parents[2] / "explorer"

# After an upgrade, a browser must not mix cached modules with new ones.
NO_CACHE_HEADERS = {"Cache-Control": "no-cache"}

# The browser then blocks other hosts, inline scripts, and any string that is assigned as HTML.
CSP_HEADERS = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'; require-trusted-types-for 'script'"}


class _RevalidatedFiles(StaticFiles):
    @override
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(NO_CACHE_HEADERS)
        return response


router = APIRouter(include_in_schema=False)
STATIC_MOUNTS = {
    "/static/explorer": _RevalidatedFiles(directory=EXPLORER_DIRECTORY),
    "/static/swagger": StaticFiles(packages=[("fastapi_swagger", "resources")]),
}


@router.get("/")
async def get_explorer_page() -> FileResponse:
    """Return the explorer's HTML."""
    return FileResponse(EXPLORER_DIRECTORY / "index.html", headers=NO_CACHE_HEADERS | CSP_HEADERS)


@router.get("/docs")
async def get_docs_page() -> HTMLResponse:
    """Return Swagger UI's HTML."""
    return get_swagger_ui_html(
        openapi_url="openapi.json",
        title="asergraph API",
        swagger_js_url="static/swagger/swagger-ui-bundle.js",
        swagger_css_url="static/swagger/swagger-ui.css",
        swagger_favicon_url="static/swagger/favicon-32x32.png",
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
    )
