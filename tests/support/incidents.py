"""Model-written incident reports. Each key starts with the name of a team."""

from contextlib import contextmanager

from support.knowledge import open_ingested_graph

from asergraph.core.document import Document
from asergraph.ingest.pipeline import ingest_documents

INCIDENTS = {
    "web-1": "The API went down due to a bad config. The outage caused a loss of revenue.",
    "web-2": "A configuration error caused the API outage. We rolled back the release.",
    "web-3": "The API was down for two hours because the configuration was wrong.",
    "web-4": "The site went down due to an expired certificate. The outage led to customer complaints.",
    "web-5": "Our TLS certificate expired, so the site went down.",
    "web-6": "The API did not go down because the failover worked.",
    "web-7": "The certificate expired because the renewal job failed.",
    "web-8": "The API outage was caused by a misconfiguration. A misconfiguration may cause data loss.",
    "db-1": "The disk was full, so the database crashed. The database crash caused data loss.",
    "db-2": "The database crashed because of a full disk. The disk filled up because the logs were not rotated.",
    "db-3": "A memory leak caused the database crash. Customers lost data because the database crashed.",
    "db-4": "We lost data because the backup did not run.",
    "db-5": "We did not lose data because the backup ran.",
    "db-6": "The database crashed because it ran out of memory.",
    "db-7": "The site went down because the database crashed.",
    "ops-1": "High traffic triggered the alert. Latency increased because of a traffic spike.",
    "ops-2": "Low traffic triggered the alert. Latency decreased because we added a cache.",
    "ops-3": "The alert fired because the traffic was high.",
    "ops-4": "The deploy failed because the client blocked the server.",
    "ops-5": "The deploy failed because the server blocked the client.",
    "ops-6": "The deployment failed due to a lack of memory. The failed deployment resulted in an outage.",
}


def list_incident_documents(team=None):
    """Return the reports of `team`, or all, as documents with the metadata field `team`."""
    documents = [Document(id, text, metadata={"team": id.partition("-")[0]}) for id, text in INCIDENTS.items()]
    return [document for document in documents if team in (None, document.metadata["team"])]


@contextmanager
def open_incident_graph(neo4j, data_directory, team=None):
    """Empty the server `neo4j`, ingest the reports of `team` or all, and yield the `KnowledgeGraph`."""
    with open_ingested_graph(neo4j, data_directory, "incidents", {"web-1": INCIDENTS["web-1"]}) as knowledge_graph:
        ingest_documents(knowledge_graph.database, "incidents", list_incident_documents(team))
        yield knowledge_graph
