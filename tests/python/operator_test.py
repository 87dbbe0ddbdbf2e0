"""Registered operators, through `cubelab op` and the Python package."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import cubelab
import ml_dtypes
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
LINEAR = ROOT / "examples/linear"
SUM = ROOT / "tests/op/repository/math/weighted_sum"
COMPACT = ROOT / "tests/op/repository/math/compact"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments, status=0):
    line = [cubelab.PREFIX / "bin/cubelab", "op", *map(str, arguments)]
    result = subprocess.run(line, capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def whole_numbers(seed, dtype, *shape):
    """Small enough that every sum is exact."""
    return np.random.default_rng(seed).integers(-3, 4, shape).astype(dtype)


@pytest.fixture(scope="module")
def linear():
    return cubelab.load_op(LINEAR)


@pytest.fixture(scope="module")
def weighted_sum():
    return cubelab.load_op(SUM)


def test_with_no_input_it_lists_the_operator():
    listed = json.loads(command(LINEAR, "--json").stdout)
    assert listed["chips"] == ["ascend910_93", "ascend910b", "ascend950"]
    assert [entry["presence"] for entry in listed["inputs"]] == ["required", "required", "optional"]
    assert listed["attributes"] == [{"name": "transposed", "type": "bool", "default": False}]
    assert listed["types"] == [
        ["fp16", "fp16", "fp32", "fp16"],
        ["bf16", "bf16", "fp32", "bf16"],
        ["fp16", "fp16 nz", "fp32", "fp16"],
    ]
    assert "  fp16  fp16 nz  fp32  fp16\n" in command(LINEAR).stdout


def test_the_command_runs_a_matmul_on_files():
    x, weight, bias = whole_numbers(1, "f2", 70, 45), whole_numbers(2, "f8", 45, 301), whole_numbers(3, "f4", 301)
    np.save("x.npy", np.asfortranarray(x))
    np.save("权重 a:b.npy", weight)
    bias.tofile("bias.bin")
    inputs = ["--input=x=x.npy", "--input=weight=fp16:权重 a:b.npy", "--input=bias=fp32:301:bias.bin"]
    account = json.loads(command(LINEAR, *inputs, "--output=y=y.npy", "--json", "--report=report.json").stdout)
    np.testing.assert_array_equal(np.load("y.npy"), (x @ weight + bias).astype("f2"), strict=True)
    assert (account["tiling_key"], account["workspace_bytes"], account["findings"]) == (1, 16 << 20, [])
    assert 1 < account["blocks"] <= 20
    assert json.loads(Path("report.json").read_text())["launches"][0]["predicted_us"] == account["predicted_us"] > 0


def test_random_inputs_follow_the_seed():
    def result(*options):
        inputs = ["--input=x=fp16:5x33", "--input=weight=fp16:33x7"]
        command(LINEAR, *inputs, "--output=x=x.npy", "--output=weight=weight.npy", "--output=y=y.bin", *options)
        y = np.fromfile("y.bin", "f2").reshape(5, 7)
        np.testing.assert_allclose(y, np.load("x.npy").astype("f8") @ np.load("weight.npy"), atol=4e-3)
        return y.tobytes()

    assert result() == result("--seed=0") != result("--seed=1")


@pytest.mark.parametrize("seed", range(6))
def test_a_weight_is_packed_for_the_kernel(linear, seed):
    m, k, n = np.random.default_rng(seed).integers(1, 200, 3)
    x, weight = whole_numbers(seed, "f2", m, k), whole_numbers(seed + 1, "f2", n, k)
    y = linear(x, cubelab.Input(weight, format="nz"), transposed=True)
    np.testing.assert_array_equal(y, x @ weight.T, strict=True)
    packed = cubelab.Input(cubelab.to_nz(weight), format="nz", shape=weight.shape)
    np.testing.assert_array_equal(linear(x, packed, transposed=True), y)


def test_another_chip_and_type():
    x, weight = whole_numbers(1, ml_dtypes.bfloat16, 33, 20), whole_numbers(2, "f4", 20, 50)
    y = cubelab.load_op(LINEAR, chip="dav-3510")(x, cubelab.Input(weight, dtype="bf16"))
    assert y.dtype == ml_dtypes.bfloat16
    np.testing.assert_array_equal(y.astype("f4"), x.astype("f4") @ weight)


def test_nothing_is_launched_for_an_empty_output(linear):
    run = linear.run(np.zeros((0, 4), "f2"), np.zeros((4, 9), "f2"))
    assert (run.outputs["y"].shape, run.tiling_key, run.predicted_us) == ((0, 9), None, None)


@pytest.mark.parametrize(("dtype", "count", "key", "blocks"), [("f2", 130, 1, 3), ("f4", 3001, 1 << 8, 4)])
def test_a_template_key_and_a_list(weighted_sum, dtype, count, key, blocks):
    start, a, b = whole_numbers(count, dtype, 3, count)
    run = weighted_sum.run(terms=[a, b], weights=np.array([2, -0.5]))
    assert (run.tiling_key, run.blocks, run.findings) == (key, blocks, ())
    np.testing.assert_array_equal(run.outputs["sum"], 2 * a - b / 2, strict=True)
    np.testing.assert_array_equal(weighted_sum(start, [a], weights=[3]), start + 3 * a)
    assert weighted_sum.tile(None, a, weights=[1]) == cubelab.Tiling(key, blocks, 0)


def test_a_tiling_says_that_it_did_without_a_library(weighted_sum):
    assert weighted_sum.tile(terms=np.ones(8, "f2"), weights=[1], mode="hinted").missed_closed_library


def test_an_attribute_gives_the_type_that_is_not_inferred():
    Path("narrow/op_host").mkdir(parents=True)
    Path("narrow/op_host/narrow.cpp").write_text("""#include "register/op_def_registry.h"
        struct Narrow : ops::OpDef {
            explicit Narrow(const char* name) : OpDef(name)
            {
                Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT});
                Output("y").DataType({ge::DT_INT8, ge::DT_FLOAT16});
                Attr("dst_type").AttrType(ops::OPTIONAL).Int(-1);
                AICore().SetTiling([](gert::TilingContext* context) { return context->SetBlockDim(1); });
                AICore().AddConfig("ascend910b");
            }
        };
        OP_ADD(Narrow);""")
    for code, output, dtype in [(1, "y=4", "fp16"), (2, "y=4", "int8"), (-1, "y=4", "int8"), (2, "y=fp16:4", "fp16")]:
        call = ["narrow", "--input=x=fp32:4", f"--attr=dst_type={code}", f"--output={output}"]
        assert json.loads(command(*call, "--tiling-only", "--json").stdout)["outputs"][0]["dtype"] == dtype


def test_a_finding_names_the_kernels_line_and_a_baseline_accepts_it(weighted_sum):
    arguments = {"terms": [np.ones(64, "f2")], "weights": [1], "mode": "racy"}
    for call in (weighted_sum, weighted_sum.run):
        with pytest.raises(cubelab.KernelError):
            call(**arguments)
    (finding,) = weighted_sum.run(**arguments, raises=False).findings
    lines = (SUM / "op_kernel/weighted_sum.cpp").read_text().splitlines()
    assert finding.kind == "race" and "At<T>(sum)" in lines[finding.sites[0].line - 1]
    racy = [SUM, "--input=terms=fp16:64", "--attr=weights=1", "--attr=mode=racy"]
    assert "[race]" in command(*racy, "--report=known.json", status=1).stderr
    assert "no new findings" in command(*racy, "--baseline=known.json").stdout


def test_values_for_tiling_first_values_shapes_from_the_kernel_and_outputs_in_place():
    x, calls = np.arange(10, 20, dtype="i4"), np.array([41], "i4")
    kept, marks, counted = cubelab.load_op(COMPACT)(x, x % 3 == 0, np.int64(2), calls, marks=cubelab.Output(shape=10))
    np.testing.assert_array_equal(kept, np.array([12, 15], "i4"), strict=True)
    assert marks.tolist() == [-1, -1, 5, -1, -1, 5, -1, -1, -1, -1]
    assert calls.tolist() == counted.tolist() == [42]


def test_attributes_that_the_definition_does_not_list_go_in_order():
    def run(**attributes):
        inputs = np.ones(1, "i4"), np.array([True]), np.int64(1), np.zeros(1, "i4")
        return cubelab.load_op(COMPACT).run(*inputs, marks=cubelab.Output(shape=[1]), **attributes)

    assert run(attributes=[0.5, 6, "A"]).outputs["marks"].tolist() == [3 + ord("A")]
    with pytest.raises(ValueError, match="no attribute 'scale'; it has none.* a list named attributes"):
        run(scale=0.5)
    with pytest.raises(ValueError, match="no attribute can have the value null"):
        run(attributes=[None])
    with pytest.raises(ValueError, match="takes a JSON list"):
        run(attributes=0.5)


def compact_inputs(limit):
    np.save("mask.npy", np.array([True, False, True]))
    return [
        COMPACT,
        "--input=x=int32:[4,5,6]",
        "--input=mask=mask.npy",
        f"--input=limit=int64:[{limit}]",
        "--input=calls=int32:[0]",
    ]


def test_the_command_takes_values_and_truth_values():
    outputs = ["--output=marks=3", "--output=kept=kept.npy", "--output=mask=saved.npy"]
    result = command(*compact_inputs(9), *outputs, "--json")
    assert json.loads(result.stdout)["tiling_key"] == 7 and "kept 2" in result.stderr
    assert np.load("kept.npy").tolist() == [4, 6]
    np.testing.assert_array_equal(np.load("saved.npy"), np.load("mask.npy"), strict=True)
    assert "does not infer the shape of its output marks" in command(*compact_inputs(9), status=2).stderr
    assert "no TILING_KEY_IS(9)" in command(*compact_inputs(-1), "--output=marks=3", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"weights": [1, 2]}, r"tiling of WeightedSum fails: .*2 weights for 1 terms.*weighted_sum.cpp:\d+"),
        ({"mode": "tuned"}, "needs a closed library.*Tune is not there"),
        ({"mode": "tuned or error"}, r"needs a closed library.*Tune is not there.*\n  and then: no tuned tile"),
        ({"mode": "hinted", "weights": [1, 2]}, r"fails: 2 weights for 1 terms \([^\n]*\)$"),
        ({"mode": "offline"}, "calls team::TuneOffline, which is neither in cubelab nor in a source"),
        ({"mode": "like start"}, r"uses a bad pointer at .*weighted_sum.cpp:\d+"),
        ({"mode": "like start", "start": np.ones(100, "f2")}, "TILE is 100, which its ASCENDC_TPL_UINT_DECL does not"),
        ({"mode": "like start", "start": np.ones(1024, "f2")}, r"\(T=half, TILE=1024, IS_RACY=0\), and .* no ASCENDC"),
        (
            {"start": np.ones(8, "f4")},
            "terms is fp16, and on the 910B3 WeightedSum takes it as fp32, with start of fp32",
        ),
        ({"terms": [np.ones(8, "f2"), np.ones(8, "f4")]}, "terms is fp16 and fp32"),
        ({"sum": cubelab.Output("int8")}, "sum is int8, .* takes it as fp16"),
        ({"total": cubelab.Output()}, "no input or output 'total'"),
        ({"sum": cubelab.Output(shape="2x4")}, "the shape of sum is '2x4', and not a list of sizes"),
        ({"sum": cubelab.Output(shape=[-1])}, "not a list of sizes"),
        ({"weights": object()}, "takes list of float"),
        ({"weights": None}, "needs the attribute weights"),
        ({"weights": "many"}, "takes list of float, and 'many' is not that"),
        ({"weight": [1]}, "no attribute 'weight'; it has weights, mode"),
        ({"begin": np.ones(8, "f2")}, "no input or output 'begin'; it has start, terms, sum"),
        ({"start": [np.ones(8, "f2")] * 2}, "start is one tensor, and 2 are given"),
    ],
)
def test_a_bad_call_names_its_cause(weighted_sum, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        weighted_sum(**{"terms": [np.ones(8, "f2")], "weights": [1]} | arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "there is no directory 'nowhere'"),
        (
            [ROOT / "examples"],
            f"has no op_host; an operator is a directory with op_host and op_kernel, such as '{LINEAR}'",
        ),
        ([LINEAR / "op_host"], f"such as '{LINEAR}'"),
        (["x.npy"], "'x.npy' is a file"),
        ([LINEAR, "--input=x=fp16:8x"], "'8x' is neither a file nor a shape"),
        ([LINEAR, "--output=y=none"], "the output y is not optional"),
        ([LINEAR, "--input=x=fp16:4x4"], "Linear needs the input weight"),
        ([LINEAR, "--input=x"], "'x' is not NAME=VALUE"),
        ([LINEAR, "--input=x=fp17:4x4"], "fp17"),
        ([LINEAR, "--input=x=4x4"], "random data needs a type and a shape"),
        ([LINEAR, "--input=x=fp16:2x2:[1,2,3]"], "3 values do not make the shape 2x2"),
        ([LINEAR, "--input=x=fp16:4x4", "--input=weight=fp16:5x4"], "matrices of the same depth"),
        ([LINEAR, "--input=x=x.npy", "--output=y=./x.npy"], "x.npy"),
        ([LINEAR, "--name=Square"], "there is no operator Square; name one of Linear"),
        ([COMPACT, "--input=x=int32:4", "--chip=dav-3510"], "is defined for ascend910b, and not for the 950"),
    ],
)
def test_a_bad_command_names_its_cause(arguments, cause):
    np.save("x.npy", np.ones((4, 4), "f2"))
    assert cause in command(*arguments, status=2).stderr
    assert np.load("x.npy").shape == (4, 4)


def test_one_path_needs_no_list():
    with pytest.raises(ValueError, match="there is no 'nowhere'"):
        cubelab.load_op(LINEAR, include_dirs="nowhere")


def test_an_edit_on_either_side_is_built_again():
    shutil.copytree(SUM.parents[1], "仓库 copy")
    copy = Path("仓库 copy/math/weighted_sum")
    # Neither an aclnn layer nor another chip's tiling is built.
    for folder in ("op_api", "arch35"):
        (copy / "op_host" / folder).mkdir()
        (copy / "op_host" / folder / "tiling.cpp").write_text("#error Tiling")

    def edit(path, old, new):
        path.write_text(path.read_text().replace(old, new))

    # As an editor on Windows saves them, with a header that only the CMake file leads to.
    (copy / "stub").mkdir()
    (copy / "stub/offset.h").write_text("#define OFFSET 0")
    options = "add_kernel_sources(OPTIONS -I${CMAKE_CURRENT_SOURCE_DIR}/stub)\n"
    (copy / "CMakeLists.txt").write_text(options + "#[[\nadd_kernel_sources(OPTIONS -DAxpy=0)\n]]")
    edit(copy / "op_kernel/weighted_sum.cpp", "using namespace", '#include "offset.h"\nusing namespace')
    for path in (copy / "CMakeLists.txt", *copy.glob("op_*/*.*")):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")

    def run():
        result = cubelab.load_op(copy).run(terms=[np.ones(900, "f2")], weights=[2])
        return result.blocks, set(result.outputs["sum"])

    assert run() == (4, {2})
    # Only a hand-written aclnn call can pass a double for a float.
    call = {"terms": [np.ones(900, "f2")], "weights": [2], "mode": "double", "tile": 1024}
    assert cubelab.load_op(copy).tile(**call).blocks == 1
    with pytest.raises(ValueError, match="reads a float attribute as a double"):
        cubelab.load_op(SUM).tile(**call)
    with pytest.raises(KeyboardInterrupt):  # the builds, side by side, have left Ctrl-C as it was
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(10)
    # A new installation meets a cache that was kept.
    header = cubelab.PREFIX / "include/securec.h"
    os.utime(header, (0, header.stat().st_mtime - 60))
    edit(copy / "op_host/weighted_sum.cpp", "CompileInfo {", "CompileInfo final {")
    edit(Path("仓库 copy/common/src/splitter.cpp"), "MOST_BLOCKS", "MOST_BLOCKS + 1")
    edit(copy / "op_kernel/weighted_sum.cpp", "T(OFFSET)", "T(OFFSET + 1)")
    assert run() == (5, {3})
    edit(copy / "op_kernel/weighted_sum.cpp", "Axpy(", "Axpi(")
    with pytest.raises(cubelab.CompileError, match=r"weighted_sum.cpp:\d+:\d+: error: .*Axpi"):
        run()
