"""Sets the tests' environment variables on import, which must precede NumPy's."""

import os

# A developer's own settings must not reach the tests, which empty the graph that they are given.
INHERITED_VARIABLES = ("ASERGRAPH_CACHE", "ASERGRAPH_MAVEN_URL")
for name in [name for name in os.environ if name.startswith("ASERGRAPH_") and name not in INHERITED_VARIABLES]:
    del os.environ[name]
os.environ["ASERGRAPH_NEO4J_MEMORY"] = "1g"
os.environ["ASERGRAPH_NEO4J_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"  # short runs gain nothing from C2
os.environ["ASERGRAPH_READER_MODEL"] = "none"  # the tests of the reader name it themselves
os.environ["OMP_NUM_THREADS"] = "1"  # the tests run in two processes, and threads that wait for a busy core spin
