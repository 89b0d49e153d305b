"""How long pages take while eight clients keep the models busy: `python benchmarks/workbench.py ARCHIVE`.

The archive is only read. The checks go through `/api/check`, which stores nothing.
"""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median, quantiles

import httpx2

PAGES = ("/", "/queue", "/archive?q=tax")


def check(address: str, line: int) -> None:
    evidence = [f"In {1990 + year} tram line {line} carried {year + 1} million passengers." for year in range(30)]
    claim = f"Tram line {line} carried 4 million passengers in 2010 and made a profit."
    httpx2.post(f"{address}/api/check", json={"claim": claim, "evidence": evidence}, timeout=600).raise_for_status()


def measure(name: str, client: httpx2.Client, lines: range) -> None:
    waits, pages, began = [], cycle(PAGES), time.perf_counter()
    with ThreadPoolExecutor(8) as pool:
        checks = [pool.submit(check, str(client.base_url), line) for line in lines]
        while len(waits) < 20 or not all(future.done() for future in checks):
            start = time.perf_counter()
            client.get(next(pages)).raise_for_status()
            waits.append(1000 * (time.perf_counter() - start))
            time.sleep(0.1)
    for future in checks:
        future.result()
    print(
        f"{name}: {len(waits)} pages in {time.perf_counter() - began:.0f} s, median {median(waits):.0f} ms, "
        f"95th percentile {quantiles(waits, n=20, method='inclusive')[-1]:.0f} ms, slowest {max(waits):.0f} ms",
        flush=True,
    )


def main(archive: str) -> None:
    command = ["dubito", "serve", "--port", "0", "--archive", archive]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx2.Client(base_url=address, timeout=600) as client:
                client.get("/")
                measure("Idle", client, range(0))
                measure("First check, models loading", client, range(1))
                measure("Eight checks at once", client, range(1, 9))
        finally:
            server.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
