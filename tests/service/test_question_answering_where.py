"""A filtered answer equals that of a graph built from only the selected documents."""

import random

from support.knowledge import open_ingested_graph

from asergraph.cli.sample_graph import load_sample_records

QUESTIONS = [
    "What causes data loss?",
    "Why did the API go down?",
    "What causes outages?",
    "What did the expired certificate cause?",
    "Why did it crash?",
    "Did a failed disk cause data loss?",
]


def test_filtered_answers_equal_those_of_the_selected_documents(neo4j, tmp_path):
    generator = random.Random(0)
    documents = [
        {"id": record["id"], "text": record["text"], "metadata": {"shard": generator.randrange(3)}}
        for record in load_sample_records()["incidents"]
    ]
    # More chunks match than are read, and the omitted documents skew the frequency of each word.
    for index in range(90):
        shard = index % 3
        subject = generator.choice(["The API"] * (1 if shard else 9) + ["The data", "The disk"])
        verb = generator.choice(["went down"] * (9 if shard else 1) + ["crashed", "was lost"])
        text = f"{subject} {verb} because {'old ' * generator.randrange(4)}job {index} failed."
        documents.append({"id": f"note-{index}", "text": text, "metadata": {"shard": shard}})
    with open_ingested_graph(neo4j, tmp_path / "all", "incidents", documents) as graph:
        unfiltered = [answers.results for answers in graph.answer_questions(QUESTIONS).results]
        filtered = [answers.results for answers in graph.answer_questions(QUESTIONS, where="shard>=1").results]
    selected = [document for document in documents if document["metadata"]["shard"] >= 1]
    with open_ingested_graph(neo4j, tmp_path / "selected", "incidents", selected) as graph:
        assert [answers.results for answers in graph.answer_questions(QUESTIONS).results] == filtered
    assert any(filtered)
    assert filtered != unfiltered
