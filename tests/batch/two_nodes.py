"""A Ray cluster of two one-CPU nodes on loopback. Prints its address, and stops when standard input closes."""

import os
import sys

os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

from ray._private.node import Node
from ray.cluster_utils import Cluster

# Even with no dashboard and no usage stats, a head's API server asks cloud metadata addresses where it is running.
Node.start_api_server = lambda *_, **__: None

node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 * 2**20, "include_log_monitor": False}
cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False, "no_monitor": True})
try:
    cluster.add_node(**node)
    print(cluster.address, flush=True)
    sys.stdin.read()
finally:
    cluster.shutdown()
