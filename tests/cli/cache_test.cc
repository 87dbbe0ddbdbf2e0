#include <unistd.h>

#include <filesystem>
#include <future>

#include "tests/cli/cli_fixture.h"
#include "tools/driver/cache/cached_build.h"
#include "tools/driver/cache/held_file.h"
#include "tools/driver/cache/store.h"
#include "tools/driver/system/files.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

/// The program prints its own file, which is new after every compile, and returns VALUE.
class Cache : public CliFixture {
protected:
    Cache()
    {
        Write("a.asc", R"(#include <stdio.h>
            #include <stdlib.h>
            #include "sub/value.h"
            int main() { printf("%s", realpath("/proc/self/exe", nullptr)); return VALUE; })");
        Write("second/sub/value.h", "#define VALUE 10\n");
    }

    static ProcessResult RunProgram(const Words& more = {})
    {
        return Cubelab(Command{{"run", "a.asc", "-Ifirst", "-Isecond"}}.Add(more).words);
    }

    static std::vector<fs::path> CachedFiles() { return {fs::directory_iterator(getenv("CUBELAB_CACHE_DIR")), {}}; }
};

TEST_F(Cache, ReusesAProgramWhileItsInputsAreTheSame)
{
    Write("second/sub/value.h", "#warning careful\n#define VALUE 10\n");
    const ProcessResult first = RunProgram();
    EXPECT_EQ(first.status, 10);
    Write("output.bin", "");
    Write("a.asc", ReadFile("a.asc"));
    const ProcessResult second = RunProgram({"--chip", "910B1", "--no-check"});
    EXPECT_EQ(second.out, first.out);
    EXPECT_THAT(second.err, HasSubstr("careful"));
}

TEST_F(Cache, NoticesAnEditThatKeepsSizeAndDate)
{
    EXPECT_EQ(RunProgram().status, 10);
    const auto date = fs::last_write_time("second/sub/value.h");
    Write("second/sub/value.h", "#define VALUE 11\n");
    fs::last_write_time("second/sub/value.h", date);
    EXPECT_EQ(RunProgram().status, 11);
    EXPECT_EQ(CachedFiles().size(), 2U) << "the former program should be gone";
    fs::remove("second/sub/value.h");
    EXPECT_THAT(Refusal(RunProgram()), HasSubstr("'sub/value.h' file not found"));
}

TEST_F(Cache, NoticesAHeaderThatShadowsAnother)
{
    EXPECT_EQ(RunProgram().status, 10);
    Write("first/sub/value.h", "#define VALUE 11\n");
    EXPECT_EQ(RunProgram().status, 11);
    Write("sub/value.h", "#define VALUE 12\n");
    EXPECT_EQ(RunProgram().status, 12);
}

TEST_F(Cache, NoticesMacrosAndTheArchitecture)
{
    Write("second/sub/value.h", "#define VALUE (BASE + CUBELAB_ARCH % 100)\n");
    EXPECT_EQ(RunProgram({"-DBASE=20"}).status, 21);
    EXPECT_EQ(RunProgram({"-DBASE=30"}).status, 31);
    EXPECT_EQ(RunProgram({"-DBASE=30", "--chip", "950PR"}).status, 40);
}

TEST_F(Cache, NoticesAChangedCubelab)
{
    fs::create_directories("copy/bin");
    fs::copy_file(Installed("bin/cubelab"), "copy/bin/cubelab");
    fs::copy_file(Installed("bin/cubelab-c++"), "copy/bin/cubelab-c++");
    fs::copy(Installed("lib"), "copy/lib", fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    fs::create_directory_symlink(Installed("include"), "copy/include");
    const Words command = {"copy/bin/cubelab", "run", "a.asc", "-Isecond"};
    const std::string first = Execute(command).out;
    EXPECT_EQ(Execute(command).out, first);
    fs::resize_file("copy/bin/cubelab-c++", fs::file_size("copy/bin/cubelab-c++") + 1);
    EXPECT_THAT(Execute(command).out, testing::AllOf(HasSubstr("cubelab-cached"), testing::Ne(first)));
}

TEST_F(Cache, SurvivesRacesAndDamage)
{
    std::future<ProcessResult> runs[3];
    for (auto& run : runs) {
        run = std::async(std::launch::async, [] { return RunProgram(); });
    }
    for (auto& run : runs) {
        EXPECT_EQ(run.get().status, 10);
    }
    for (const uintmax_t bytes : {100, 0}) {
        for (const fs::path& file : CachedFiles()) {
            if (file.extension() == ".record") {
                fs::resize_file(file, bytes);
            }
        }
        EXPECT_EQ(RunProgram().status, 10);
    }
    fs::remove(RunProgram().out);
    EXPECT_EQ(RunProgram().status, 10);
}

TEST_F(Cache, EvictsTheOldestFilesThatAreItsOwnAndIdle)
{
    setenv("CUBELAB_CACHE_MB", "1", 1);
    const Store store;
    store.PrepareToWrite();
    const std::string foreign = std::string(getenv("CUBELAB_CACHE_DIR")) + "/thesis.tex";
    const Words paths = {foreign, store.Path("running"), store.Path("old"), store.Path("new"), store.Path("b.partial")};
    ASSERT_FALSE(HeldFile(paths[1]));
    Write(paths[1], "");
    HeldFile(paths[1]).KeepUntilExit();
    auto date = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    for (const std::string& path : paths) {
        Write(path, std::string(400 << 10, 'x'));
        fs::last_write_time(path, date += std::chrono::minutes(1));
    }
    EXPECT_EQ(RunProgram().status, 10);
    for (const std::string& path : paths) {
        EXPECT_EQ(fs::exists(path), path != store.Path("old")) << path;
    }
}

TEST_F(Cache, NeedsToBeWritableOnlyForANewBuild)
{
    const std::string built = RunProgram().out;
    const fs::path directory = getenv("CUBELAB_CACHE_DIR");
    fs::permissions(directory, fs::perms::owner_read | fs::perms::owner_exec);
    // Root would write to it all the same.
    Command command{geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override"} : Words{}};
    command.Add({Installed("bin/cubelab"), "run", "a.asc", "-Ifirst", "-Isecond"});
    const ProcessResult cached = Execute(command.words);
    EXPECT_EQ(cached.status, 10) << cached.err;
    EXPECT_EQ(cached.out, built);
    EXPECT_THAT(Refusal(Execute(command.Add("-DNEW").words)), HasSubstr("not cached yet"));
    fs::permissions(directory, fs::perms::owner_all);
}

TEST_F(Cache, ServesItsLibrariesWhereverItIsMoved)
{
    const auto build = [] { return BuildCachedLibrary("int Answer() { return 7; }", {.chip = "910B3"}); };
    EXPECT_TRUE(build().built);
    fs::rename(getenv("CUBELAB_CACHE_DIR"), "moved");
    setenv("CUBELAB_CACHE_DIR", "moved", 1);
    const CachedFile found = build();
    EXPECT_FALSE(found.built);
    EXPECT_TRUE(fs::exists(found.path));
}

TEST_F(Cache, RefusesBadSettings)
{
    setenv("CUBELAB_CACHE_MB", "2G", 1);
    EXPECT_THAT(Refusal(RunProgram()), HasSubstr("CUBELAB_CACHE_MB is '2G'"));
    unsetenv("CUBELAB_CACHE_MB");
    setenv("CUBELAB_CACHE_DIR", "a.asc/cache", 1);
    EXPECT_THAT(Refusal(RunProgram()), HasSubstr("for the compile cache"));
}

}  // namespace
}  // namespace cubelab::driver
