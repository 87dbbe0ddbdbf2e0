// What a test runner in the program's own process, such as the pytest plugin, calls through a C interface.
//
// The runner sets CUBELAB_TEST_RUNNER to its process's number, since it cannot tell when a test will load this library.
// That process then times its launches, and leaves its report and the baseline's summary to the runner. Each function
// returns a JSON object, which lasts until the thread's next call. If the call has failed, its one key is "error".
#pragma once

extern "C" {

/// Reads CUBELAB_BASELINE and CUBELAB_WERROR anew. Gives the path of this "library".
const char* CubelabBeginTests();

/// Gives what has happened since the last call, and forgets it:
///   "findings"  each with its "record" in a report, its "identity" and "text", whether it "fails" and was "taken"
///   "launches"  as in a report
///   "trust"     how far their times can be trusted
/// If a test has ended, garbage that its kernels left in GM and that nothing has read is reported first.
const char* CubelabTakeResults(int hasTestEnded);

/// Takes the "findings" and "launches" of all of a run's processes, and the paths of its "baseline" and its "report",
/// which may be empty. Writes the report. Gives the baseline's "summary", and the "surplus" of findings that their own
/// processes accepted, each by an entry that stands for another place; and whether "warnings_fail".
const char* CubelabEndTests(const char* run);

/// Drops the error of a stopped launch that nothing has waited for, which the next test's synchronisation would get.
/// Unlike the others, it returns just whether there was one.
bool CubelabClearStreams();
}
