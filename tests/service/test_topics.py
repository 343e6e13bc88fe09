"""/causes, /effects, /paths, /subgraph, batches and MCP, on incident reports."""

import asyncio
import json

import mcp
import networkx
import pytest
from support.cli import build_command, build_environment, run_cli
from support.incidents import INCIDENTS, open_incident_graph
from support.service import get_json, parse_problem, serve_in_thread

from asergraph import Client, InputError, NotFoundError
from asergraph.ingest.generalization.pipeline import update_index
from asergraph.ingest.ledger import Ledger, aggregation
from asergraph.service.rest.authorization import AccessPolicy
from asergraph.service.topics import corpus, paths, search


@pytest.fixture(scope="class")
def incidents(neo4j, tmp_path_factory):
    with open_incident_graph(neo4j, tmp_path_factory.mktemp("incidents")) as knowledge_graph:
        yield knowledge_graph


def list_counts(groups):
    return [(group.text, group.document_count) for group in groups]


def list_cited_documents(result):
    return sorted(passage.document for passage in result.evidence)


class TestIncidentGraph:
    def test_like_causes_are_grouped_across_relation_types_and_counted_by_document(self, incidents):
        [group] = incidents.find_causes("API outage")
        assert {member.name for member in group.members} == {
            "a bad config",
            "A configuration error",
            "the configuration was wrong",
            "A misconfiguration",
        }
        assert (group.document_count, list_cited_documents(group)) == (4, ["web-1", "web-2", "web-3", "web-8"])
        for passage in group.evidence:
            assert INCIDENTS[passage.document].startswith(passage.text, passage.start)
            assert passage.metadata == {"team": "web"}

    def test_negation_opposites_and_roles_are_respected(self, incidents):
        assert list_counts(incidents.find_causes("data loss")) == [
            ("the database crashed", 2),
            ("the backup did not run", 1),
            ("A misconfiguration", 1),
        ]
        assert list_counts(incidents.find_causes("we didn't lose data")) == [("the backup ran", 1)]
        assert list_counts(incidents.find_causes("alert")) == [("High traffic", 2), ("Low traffic", 1)]
        [effect] = incidents.find_effects("the client blocked the server")
        assert list_cited_documents(effect) == ["ops-4"]

    def test_confidence_grows_with_documents_and_falls_with_hedging(self, incidents):
        repeated, single, hedged = incidents.find_causes("data loss")
        assert 1 > repeated.confidence > single.confidence > hedged.confidence > 0
        assert [repeated.hedged, single.hedged, hedged.hedged] == [False, False, True]

    def test_without_a_topic_the_whole_corpus_is_ranked(self, incidents):
        causes = incidents.find_causes(limit=2)
        assert (list_counts(causes)[0], causes.next_offset) == (("a bad config", 4), 2)
        assert list_cited_documents(causes[0]) == ["web-1", "web-2", "web-3", "web-8"]
        assert incidents.find_causes(limit=1, offset=1)[0] == causes[1]
        assert ("the database crashed", 4) in list_counts(incidents.find_effects())

    @pytest.mark.parametrize("topic", ["volcano", "the", "*", 'a:b OR "c\\', "🙂", "__ 4.2"])
    def test_an_unknown_topic_gives_a_reason(self, incidents, topic):
        for response in (
            incidents.find_causes(topic),
            incidents.find_paths(topic),
            incidents.find_paths("disk", topic),
        ):
            assert not response.results and response.reason in str(response)

    def test_a_topic_with_too_many_words_is_refused(self, incidents):
        with pytest.raises(InputError, match="topic: It has 17 content words"):
            incidents.find_effects(" ".join(f"word{index}" for index in range(17)))

    def test_limits_are_flagged(self, incidents, monkeypatch):
        assert not incidents.find_causes("outage").truncated and not incidents.find_paths("disk").truncated
        monkeypatch.setattr(paths, "MAX_EXPANDED_EFFECTS", 0)
        assert incidents.find_paths("disk").truncated
        monkeypatch.setattr(search, "MAX_TOPIC_NODES", 1)
        monkeypatch.setattr(corpus, "MAX_CORPUS_NODES", 1)
        assert incidents.find_causes("outage").truncated and incidents.find_causes(where="source=incidents").truncated

    def test_paths_continue_through_groups(self, incidents):
        [path] = incidents.find_paths("the logs were not rotated", "data loss")
        assert list(map(list_cited_documents, path.hops)) == [["db-2"], ["db-1", "db-2"], ["db-1", "db-3"]]
        assert path.text == "the logs were not rotated -> The disk filled up -> the database crashed -> data loss"
        assert path.confidence < min(hop.confidence for hop in path.hops)
        assert not incidents.find_paths("the logs were not rotated", "data loss", max_hops=2).results
        assert not incidents.find_paths("the logs were rotated", "data loss").results
        assert not incidents.find_paths("data loss", "full disk").results
        assert [path.text for path in incidents.find_paths("renewal job")] == [
            "the renewal job failed -> The certificate expired -> The site went down"
        ]

    @pytest.mark.parametrize(("hops", "direction"), [(1, None), (2, None), (4, None), (2, "out"), (2, "in")])
    def test_a_subgraph_equals_the_ego_graph_of_the_ledger(self, incidents, hops, direction):
        whole = networkx.MultiDiGraph()
        with Ledger.open(incidents.settings.data) as ledger:
            for batch in aggregation.stream_edges(ledger):
                whole.add_edges_from((row["head"], row["tail"], row["type"], {}) for row in batch.to_pylist())
        subgraph = incidents.get_subgraph("the database crashed", hops, direction=direction)
        traversed = {None: whole.to_undirected(), "out": whole, "in": whole.reverse()}[direction]
        distances = networkx.single_source_shortest_path_length(traversed, subgraph.head.id, hops)
        assert {node.id: node.distance for node in subgraph.nodes} == distances
        assert set(subgraph.to_networkx().edges) == set(whole.subgraph(distances).edges)
        assert (subgraph.to_arrow().num_rows, subgraph.truncated) == (len(subgraph.edges), False)

    def test_a_subgraph_is_filtered_and_bounded(self, incidents):
        subgraph = incidents.get_subgraph("the database crashed", 1, relation="Result", origin="construction")
        assert {(row["head"], row["tail"]) for row in subgraph.rows()} == {
            ("A memory leak", "the database crashed"),
            ("the database crashed", "data loss"),
        }
        assert not incidents.get_subgraph("the database crashed", min_weight=2).edges
        bounded = incidents.get_subgraph("the database crashed", max_nodes=3)
        assert (len(bounded.nodes), bounded.truncated) == (3, True)
        with pytest.raises(NotFoundError):
            incidents.get_subgraph("the database crashed", where="team=web")

    def test_a_batch_gives_one_result_or_error_for_each_head(self, incidents):
        heads = ["The disk was full", "The disk was empty", "", "It rained and we left", "x" * 2000]
        known, unknown, *invalid = incidents.find_eventualities_batch(heads, "Result")
        assert known.result == incidents.eventualities(heads[0], "Result") and known.error is None
        assert unknown.result is None and unknown.suggestions[0].text == "disk be full"
        assert [(outcome.head, bool(outcome.error)) for outcome in invalid] == [(head, True) for head in heads[2:]]

    def test_an_empty_result_names_the_relations_of_the_head(self, incidents):
        for response in (
            incidents.eventualities("The disk was full", "Reason"),
            incidents.relations("The disk was full", "The backup ran"),
        ):
            assert "The head's edges: Result (1 out), Co_Occurrence (1 out)." in str(response)
        assert incidents.eventualities("The disk was full", "Result", where="team=web").available_relations == []
        assert "available_relations" not in incidents.eventualities("The disk was full", "Result").model_dump()

    def test_rest_the_client_and_the_commands_agree(self, incidents):
        def run_json(*arguments, **options):
            result = run_cli(*arguments, "--json", settings=incidents.settings, **options)
            assert result.returncode == 0, result.stderr
            return list(map(json.loads, result.stdout.splitlines()))

        with serve_in_thread(incidents.settings) as http, Client(str(http.base_url)) as client:
            assert client.find_causes("data loss", where="team=db") == incidents.find_causes("data loss", "team=db")
            assert client.find_paths("full disk") == incidents.find_paths("full disk")
            assert client.get_subgraph("full disk") == incidents.get_subgraph("full disk")
            batch = client.find_eventualities_batch(["The disk was full", ""], "Result")
            lines = run_json("query", "-", "--relation", "Result", input="The disk was full\n\n")
            assert lines == batch.model_dump(mode="json")["results"]
            assert run_json("causes", "--where", "team=db") == [get_json(http, "/causes", where="team=db")]
            assert run_json("effects", "bad config") == [get_json(http, "/effects", topic="bad config")]
            assert run_json("paths", "disk", "data loss") == [get_json(http, "/paths", head="disk", tail="data loss")]
            assert run_json("search", "disk", "full") == [get_json(http, "/search", q="disk full")]
        assert run_cli("paths", "disk", "--max-hops", "9", settings=incidents.settings).returncode == 2

    def test_sentences_need_the_permission_of_evidence(self, incidents):
        with serve_in_thread(incidents.settings, AccessPolicy(public_read_only=True)) as http:
            for url in ("/causes", "/effects", "/paths?head=disk"):
                parse_problem(http.get(url), 403)
            assert get_json(http, "/subgraph", head="full disk")["edges"]

    def test_mcp_tools_reply_with_citations(self, incidents):
        calls = [
            ("find_causes", {"topic": "data loss", "where": ["team=db"]}, "[incidents, db-4]"),
            ("answer_question", {"question": "Why did the disk fill up?"}, "[incidents, db-2]"),
            ("search_eventualities", {"words": "disks filled"}, "incidents | db-2"),
            ("list_documents", {"where": ["team=ops"]}, "incidents | ops-1"),
            ("find_effects", {"topic": None}, "For more, pass offset=5."),
            ("find_paths", {"head": "renewal job"}, "[incidents, web-7]"),
            ("get_subgraph", {"head": "full disk", "hops": 1}, "the database crashed | Reason | a full disk"),
        ]

        async def call_tools():
            program, *arguments = build_command("mcp")
            server = mcp.StdioServerParameters(
                command=program, args=arguments, env=build_environment(incidents.settings)
            )
            async with mcp.Client(server) as client:
                tools = {tool.name: tool for tool in (await client.list_tools()).tools}
                assert tools.keys() == {name for name, _, _ in calls}
                assert all(tool.annotations.read_only_hint for tool in tools.values())
                for name, tool_arguments, expected in calls:
                    assert tool_arguments.keys() <= tools[name].input_schema["properties"].keys()
                    reply = await client.call_tool(name, tool_arguments)
                    assert not reply.is_error and expected in reply.content[0].text, reply
                    assert len(reply.content[0].text) < 2500
                reply = await client.call_tool("find_paths", {"max_hops": 9})
                assert reply.is_error and "head: Field required" in reply.content[0].text
                with pytest.raises(mcp.MCPError, match="Unknown tool"):
                    await client.call_tool("delete_document", {})

        asyncio.run(call_tools())


def test_filtered_results_equal_those_of_a_graph_of_only_those_documents(neo4j, tmp_path):
    def run_queries(graph, where):
        responses = [
            graph.find_causes(where=where),
            graph.find_effects(where=where),
            graph.find_causes("outage", where),
            graph.find_paths("renewal job", where=where),
            graph.get_subgraph("site go down", where=where),
        ]
        assert all(response.rows() for response in responses)
        return [response.model_dump_json().lower() for response in responses]  # a node has the whole graph's name

    with open_incident_graph(neo4j, tmp_path / "all") as graph:
        filtered = run_queries(graph, "team=web")
    with open_incident_graph(neo4j, tmp_path / "web", "web") as graph:
        assert run_queries(graph, ()) == filtered


def test_an_index_adds_matches_by_meaning_and_new_documents_count(neo4j, tmp_path):
    with open_incident_graph(neo4j, tmp_path) as graph:
        assert graph.find_causes()[0].document_count == 4
        graph.add("more", ["The car stalled because of a bad config.", "The car did not stall because we paid."])
        assert graph.find_causes()[0].document_count == 5
        assert not graph.find_causes("the automobile stalled").results
        update_index(graph.database)
        [group] = graph.find_causes("the automobile stalled")
        assert (group.text, group.method) == ("a bad config", "generalized")
        assert group.confidence < graph.find_causes("the car stalled")[0].confidence
        assert not graph.find_causes("the browser crashed").results
