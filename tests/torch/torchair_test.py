import logging

import pytest
import torch
import torchair
from torchair.configs.compiler_config import CompilerConfig
from torchair.core.utils import logger


def test_a_compiled_function_gives_the_values_of_its_calls():
    logger.setLevel(logging.ERROR)
    config = CompilerConfig()
    config.debug.graph_dump.type = "py"
    backend = torchair.get_npu_backend(compiler_config=config)
    compiled = torch.compile(lambda x: (x @ x).relu() + 1, backend=backend, fullgraph=True)
    assert compiled(torch.tensor([[1.0, 2.0], [-3.0, 4.0]]).npu()).tolist() == [[1.0, 11.0], [1.0, 11.0]]


def test_the_graph_engine_is_refused_by_name():
    with pytest.raises(AttributeError, match="torchair.register_fx_node_ge_converter is not in"):
        torchair.register_fx_node_ge_converter  # noqa: B018
