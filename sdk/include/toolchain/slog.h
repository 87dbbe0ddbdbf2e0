// Kernels that share a header of logging macros with their host code include this. The host's log is not provided.
#pragma once
