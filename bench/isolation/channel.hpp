#pragma once

#include <istream>
#include <string>

#include <ext/stdio_filebuf.h>
#include <poll.h>
#include <sys/socket.h>

#include "isolation/messages.hpp"

namespace warpgauge::bench {

/// Lines of JSON over a socket, which it owns.
class Channel {
 public:
  explicit Channel(int descriptor) : buffer_(descriptor, std::ios::in) {}

  /// If the other end has gone, the next `receive` tells.
  void send(const Json& message) {
    const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
    for (std::string_view rest = line; !rest.empty();) {
      const ssize_t sent = ::send(buffer_.fd(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      if (sent > 0) rest.remove_prefix(sent);
    }
  }

  /// The other end's next `receive` gives null.
  void say_goodbye() noexcept { ::send(buffer_.fd(), "null\n", 5, MSG_NOSIGNAL); }

  /// Whether `receive` has something to tell within that time.
  bool is_ready(int milliseconds) {
    pollfd readable{.fd = buffer_.fd(), .events = POLLIN, .revents = 0};
    return poll(&readable, 1, milliseconds) > 0;
  }

  /// Waits for the next message. It is null if the other end has gone.
  Json receive() {
    std::string line;
    return std::getline(stream_, line).good() ? Json::parse(line) : Json();
  }

 private:
  __gnu_cxx::stdio_filebuf<char> buffer_;
  std::istream stream_{&buffer_};
};

}  // namespace warpgauge::bench
