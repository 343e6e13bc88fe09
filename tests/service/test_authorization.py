"""The access policy, through a real server."""

import socket
from copy import replace
from urllib.parse import urljoin

import pytest
from support.service import TcpProxy, serve_in_thread

from asergraph.core.errors import InputError
from asergraph.service.rest.authorization import AccessPolicy

KEY = "a-key-for-this-test"
KEY_HEADERS = {"Authorization": f"Bearer {KEY}"}
READ_URL = "/eventualities?head=I am hungry&relation=Result"
EVIDENCE_URL = "/evidence?head=I am hungry&relation=Result&tail=I have lunch"
BODY = {"source": "notes", "documents": [{"text": "It rains."}]}


def get_statuses(http, headers=None):
    """Return the statuses of /health, a read, /extract, /evidence, a job, and a write."""
    return [
        http.get("/health", headers=headers).status_code,
        http.get(READ_URL, headers=headers).status_code,
        http.post("/extract", json={"text": "It rains."}, headers=headers).status_code,
        http.get(EVIDENCE_URL, headers=headers).status_code,
        http.get("/jobs/none", headers=headers).status_code,
        http.post("/documents", json=BODY, headers=headers).status_code,
    ]


FULL_ACCESS_STATUSES = [200, 200, 200, 200, 404, 202]


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": "::"}, {"host": ""}, {"allowed_hosts": frozenset({"graph.example"})}]
)
def test_beyond_loopback_needs_a_key_or_the_flag(options):
    with pytest.raises(InputError, match="ASERGRAPH_API_KEY"):
        AccessPolicy(**options)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Host": "rebound.example", "Origin": "http://rebound.example", "Sec-Fetch-Site": "same-origin"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_on_loopback_other_pages_can_neither_read_nor_write(http, headers):
    assert get_statuses(http, headers) == [403] * 6


@pytest.mark.parametrize(
    "headers",
    [
        {"Forwarded": "for=192.0.2.1;proto=https"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"X-Forwarded-Proto": "https"},
        {"X-Real-IP": "192.0.2.1"},
        {"Via": "1.1 proxy"},
        # What remains when a proxy rewrites Host and adds no header.
        {"Host": "localhost"},
        {"Origin": "https://graph.example", "Sec-Fetch-Site": "same-origin"},
        {"Referer": "https://graph.example/", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_without_a_key_forwarded_requests_are_refused(http, headers):
    assert get_statuses(http, headers) == [403] * 6
    assert "ASERGRAPH_API_KEY" in http.get(READ_URL, headers=headers).json()["detail"]


@pytest.mark.parametrize(("version", "expected_status"), [("1.0", b"403"), ("1.1", b"200")])
def test_without_a_key_the_http_version_of_a_default_nginx_is_refused(http, version, expected_status):
    host, port = http.base_url.host, http.base_url.port
    with socket.create_connection((host, port)) as connection:
        connection.sendall(f"GET /stats HTTP/{version}\r\nHost: {host}:{port}\r\nConnection: close\r\n\r\n".encode())
        assert connection.makefile("rb").read().split()[1] == expected_status


def test_with_a_key_or_public_access_forwarded_requests_are_served(diary_graph):
    headers = {"X-Forwarded-For": "192.0.2.1", "Origin": "https://graph.example", "Sec-Fetch-Site": "same-origin"}
    with serve_in_thread(diary_graph.settings, AccessPolicy(api_key=KEY, public_read_only=True)) as http:
        assert get_statuses(http, headers) == [200, 200, 200, 401, 401, 401]
        assert get_statuses(http, headers | KEY_HEADERS) == FULL_ACCESS_STATUSES


def test_redirects_keep_the_scheme_host_and_path_prefix_of_a_proxy(diary_graph):
    expected_targets = {
        "/docs/": "/docs",
        "/health/": "/health",
        "/search/?q=a%26b": "/search?q=a%26b",
        "/static/explorer": "/static/explorer/",
    }
    with serve_in_thread(diary_graph.settings, AccessPolicy(api_key=KEY)) as http:
        assert http.get("/docs/", follow_redirects=True).url.path == "/docs"
        for path, target in expected_targets.items():
            location = http.get(path, headers=KEY_HEADERS).headers["Location"]
            assert urljoin(f"https://graph.example/prefix{path}", location) == f"https://graph.example/prefix{target}"


def test_on_loopback_our_own_pages_and_links_to_them_work(http):
    own_host = f"localhost:{http.base_url.port}"
    assert (
        get_statuses(http)
        == get_statuses(http, {"Host": own_host, "Origin": f"http://{own_host}"})
        == FULL_ACCESS_STATUSES
    )
    assert http.get(READ_URL, headers={"Host": "localhost:9000"}).status_code == 200  # through an SSH tunnel
    assert http.get(READ_URL, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}).status_code == 200


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_with_a_key_every_other_caller_is_refused(diary_graph, host):
    with serve_in_thread(diary_graph.settings, AccessPolicy(host, KEY)) as http:
        assert get_statuses(http) == get_statuses(http, {"Authorization": "Bearer wrong"}) == [200] + [401] * 5
        assert get_statuses(http, KEY_HEADERS) == FULL_ACCESS_STATUSES
        assert http.get("/metrics").headers["WWW-Authenticate"] == "Bearer"
        assert http.get("/docs").status_code == 200


def test_the_public_reads_but_sees_no_sentence_or_source(diary_graph):
    with serve_in_thread(diary_graph.settings, AccessPolicy("0.0.0.0", KEY, public_read_only=True)) as http:
        assert get_statuses(http, {"Host": "graph.example"}) == [200, 200, 200, 401, 401, 401]
        assert "diary" not in http.get("/stats").text
        assert "diary" in http.get("/stats", headers=KEY_HEADERS).text
        assert get_statuses(http, KEY_HEADERS) == FULL_ACCESS_STATUSES


def test_the_operator_can_show_sentences_but_nobody_writes_without_a_key(diary_graph):
    with serve_in_thread(
        diary_graph.settings, AccessPolicy("0.0.0.0", public_read_only=True, public_sentences=True)
    ) as http:
        assert get_statuses(http) == get_statuses(http, {"Authorization": "Bearer"}) == [200, 200, 200, 200, 404, 403]


def test_an_allowed_origin_gets_cors_and_no_other_does(diary_graph):
    origin = "http://localhost:3000"
    with serve_in_thread(diary_graph.settings, AccessPolicy(allowed_origins=frozenset({origin}))) as http:
        assert http.get(READ_URL, headers={"Origin": origin}).headers["Access-Control-Allow-Origin"] == origin
        assert http.options("/extract", headers={"Origin": origin, "Access-Control-Request-Method": "POST"}).is_success
        assert get_statuses(http, {"Origin": "http://localhost:3001"}) == [403] * 6


def test_503_while_the_database_is_down_and_then_recovery(diary_graph):
    with (
        TcpProxy(diary_graph.settings.neo4j_uri) as proxy,
        serve_in_thread(replace(diary_graph.settings, neo4j_uri=proxy.uri)) as http,
    ):
        assert get_statuses(http) == FULL_ACCESS_STATUSES
        proxy.disconnect()
        assert get_statuses(http) == [503, 503, 200, 503, 404, 202]
        assert "asergraph_database_up 0.0" in http.get("/metrics").text
        proxy.is_accepting = True
        assert get_statuses(http) == FULL_ACCESS_STATUSES


def test_the_public_is_not_told_why_the_database_is_down(diary_graph, caplog):
    settings = replace(diary_graph.settings, neo4j_database="private-name")
    with serve_in_thread(settings, AccessPolicy("0.0.0.0", KEY, public_read_only=True)) as http:
        assert http.get(READ_URL).json()["detail"] == "The database is not available."
        detailed_body = http.get(READ_URL, headers=KEY_HEADERS).text
    assert "ASERGRAPH_NEO4J_DATABASE" in detailed_body
    assert not any(secret in detailed_body + caplog.text for secret in (KEY, settings.neo4j_password))
