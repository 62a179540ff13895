#include "app/pull/spool.h"

#include "core/base/error.h"

namespace faultline::pull {

Spool::Spool() : path_(folder_.path() / "answer"), file_(path_, std::ios::binary | std::ios::app) {}

void Spool::write(std::string_view text) {
    if (!(file_ << text).flush()) {
        fail("{}: cannot write the server's answer. Is the disk full? TMPDIR can name another",
             folder_.path().parent_path().string());
    }
}

} // namespace faultline::pull
