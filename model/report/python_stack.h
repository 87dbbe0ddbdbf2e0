// When the process is a Python interpreter, a finding names the line of Python that led to it. The interpreter's C API
// is looked up as the program runs, so this works in any Python from 3.10, and needs nothing of it.
#pragma once

namespace cubelab {

/// The note of the site that a finding gets for its Python caller. That site is no part of the finding's identity.
inline constexpr const char* PYTHON_CALLER_NOTE = "called from Python";

/// A site (source_location.h) for the user's Python code that is waiting for this thread. Null if there is none.
const void* PythonSite();

/// For a thread that works while a Python thread waits. Takes that thread's PyThreadState, or null when it is done.
void WorkForPythonThread(void* threadState);

}  // namespace cubelab
