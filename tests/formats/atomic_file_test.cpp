#include "warpgauge/internal/atomic_file.hpp"

#include <array>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/support.hpp"

namespace warpgauge::formats {
namespace {

TEST(AtomicFile, MessagesInTheSameLogDoNotOverwriteAnAnswer) {
  for (const std::string descriptors : {"/dev/fd/", "/proc/self/fd/"}) {
    const ScratchFolder folder;
    const int log = creat((folder / "log").c_str(), 0600);
    ASSERT_EQ(write(log, "before ", 7), 7);
    write_atomically(descriptors + std::to_string(log), "answer");
    ASSERT_EQ(write(log, " after", 6), 6);
    close(log);
    EXPECT_EQ(load(folder / "log").bytes, "before answer after");
  }
}

TEST(AtomicFile, AReplacedFileKeepsItsModeAndACopyTakesItsSources) {
  namespace fs = std::filesystem;
  for (const auto mode : {fs::perms{0600}, fs::perms{0664}, fs::perms{0755}}) {
    const ScratchFolder folder;
    write_atomically(folder / "file", "old");
    fs::permissions(folder / "file", mode);
    fs::create_symlink("file", folder / "link");
    write_atomically(folder / "link", "new");
    copy_atomically(folder / "file", folder / "copy");
    for (const char* name : {"file", "copy"}) {
      EXPECT_EQ(load(folder / name).bytes, "new");
      EXPECT_EQ(fs::status(folder / name).permissions(), mode);
    }
  }
}

// Node.js and systemd give a program a socket for its standard output.
TEST(AtomicFile, ADescriptorMayBeASocket) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  write_atomically("/dev/fd/" + std::to_string(ends[0]), "answer");
  close(ends[0]);
  std::string received(6, ' ');
  EXPECT_EQ(read(ends[1], received.data(), received.size()), 6);
  close(ends[1]);
  EXPECT_EQ(received, "answer");
}

}  // namespace
}  // namespace warpgauge::formats
