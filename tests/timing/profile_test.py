"""--profile: the trace as Perfetto reads it, and the page as Chromium draws it."""

import html
import json
import os
import re
import subprocess
import unittest
from collections import defaultdict

from numpy_case import NumpyCase, read, write

RACY = b"""
#include "kernel_operator.h"
#include "acl/acl.h"
using namespace AscendC;
__global__ __vector__ void Twice(GM_ADDR data)
{
    GlobalTensor<float> gm;
    gm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(data));
    LocalTensor<float> ub(TPosition::VECCALC, 0, 64);
    DataCopy(ub, gm, 64);
    SetFlag<HardEvent::MTE2_V>(0);
    WaitFlag<HardEvent::MTE2_V>(0);
#line 7 "</script><img src=x onerror=\\"document.title='owned'\\">.asc"
    Add(ub, ub, ub, 64);
    DataCopy(gm, ub, 64);
}
int main()
{
    void* data;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtMalloc(&data, 256, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(data, 256, 0, 256);
    Twice<<<1, nullptr, nullptr>>>(static_cast<uint8_t*>(data));
    return aclrtSynchronizeDevice();
}
"""


def drawn(page):
    """The document after its script has run, without the scripts."""
    command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=browser", "--dump-dom", page]
    document = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.sub(r"<script.*?</script>", "", document, flags=re.DOTALL)


class Profile(NumpyCase):
    def test_trace_agrees_with_the_prediction(self):
        report = self.json("predict 256 512 1024 --l1 128x256x256 --profile out/here")
        events = json.loads(read("out/here/trace.json"))["traceEvents"]
        slices = [event for event in events if event["ph"] == "X"]
        self.assertEqual(sum(event["name"] == "Mmad" for event in slices), 4 * 1024 // 64)
        self.assertEqual(sum(event["args"].get("bytes", 0) for event in slices), 2 * (4 * 384 * 1024 + 256 * 512))
        self.assertAlmostEqual(max(event["ts"] + event["dur"] for event in slices), report["predicted_us"], delta=0.5)
        self.assertTrue(all(re.search(r":\d+$", event["args"]["source"]) for event in slices))
        tracks = defaultdict(list)
        for event in slices:
            if event["dur"] > 0:
                tracks[event["tid"]].append((round(1000 * event["ts"]), round(1000 * event["dur"])))
        for track in map(sorted, tracks.values()):
            self.assertTrue(all(sum(first) <= second[0] for first, second in zip(track, track[1:], strict=False)))
        starts, ends = ({event["id"]: event["ts"] for event in events if event["ph"] == phase} for phase in "sf")
        self.assertEqual(starts, ends)
        self.assertGreater(len(starts), 16)

    def test_a_large_launch_stays_small_and_is_drawn(self):
        self.cubelab("predict 8192 8192 8192 --profile out")
        self.assertLess(os.path.getsize("out/report.html"), 400_000)
        self.assertLess(os.path.getsize("out/trace.json"), 10_000_000)
        self.assertNotRegex(read("out/report.html").decode(), r"https?://|src=")
        page = drawn("out/report.html")
        for part in ["Pipe timeline", "8192 rows of 8192", "Core loads", "384 of 512 KiB", "Roofline", "None reported"]:
            self.assertIn(part, page)
        self.assertEqual(len(re.findall(r'<canvas[^>]* width="[1-9]', page)), 5)

    def test_a_program_gets_its_findings_and_its_names_stay_text(self):
        write("racy.asc", RACY)
        self.cubelab("run racy.asc --profile out", 1)
        page = drawn("out/report.html")
        self.assertIn("Twice: ", page)
        self.assertIn(
            """</script><img src=x onerror="document.title='owned'">.asc:8: error: race""", html.unescape(page)
        )
        self.assertNotIn("<img", page)
        self.assertIn("<title>cubelab profile</title>", page)
        self.assertIn("racy.asc:10", read("out/trace.json").decode())

    def test_a_bad_directory_is_refused_first(self):
        write("file", b"kept")
        for command in ["predict 64 64 64", "gemm 64 64 64"]:
            self.refused(f"{command} --profile file/below", "file/below")


if __name__ == "__main__":
    unittest.main()
