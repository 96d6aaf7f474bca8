// The only file that knows MPI. One lock serialises all calls, and none waits for another rank's work.
#include "kernels/runs/cluster/link.h"

#ifdef GRUNDY_HAS_MPI

#include <mpi.h>

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "grundy/errors.h"

namespace grundy {
namespace {

// MPI's default error handler ends the job, so no return code needs a check.
class MpiLink : public Link {
 public:
  MpiLink() {
    int level = MPI_THREAD_SINGLE;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    if (level < MPI_THREAD_SERIALIZED) {
      MPI_Finalize();
      throw Error("this MPI library does not support MPI_THREAD_SERIALIZED; build grundy with one that does");
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiLink() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void send(Channel channel, int rank, const std::string& text) override {
    if (!std::in_range<int>(text.size())) throw Error("a message between ranks is longer than 2 GiB");
    std::unique_lock lock(mutex_);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(text.data(), static_cast<int>(text.size()), MPI_CHAR, rank, tag(channel), MPI_COMM_WORLD, &request);
    while (!is_complete(request)) {
      lock.unlock();
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      lock.lock();
    }
  }

  std::optional<Message> poll(Channel channel, std::optional<int> rank) override {
    const std::lock_guard lock(mutex_);
    int arrived = 0;
    MPI_Status status;
    // A probe that finds nothing takes in what is waiting, for the next probe to find.
    for (int probe = 0; probe < 2 && !arrived; ++probe) {
      MPI_Iprobe(rank.value_or(MPI_ANY_SOURCE), tag(channel), MPI_COMM_WORLD, &arrived, &status);
    }
    if (!arrived) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    Message message{status.MPI_SOURCE, std::string(length, '\0')};
    MPI_Recv(message.text.data(), length, MPI_CHAR, message.rank, tag(channel), MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  void abort(int exit_code) override {
    const std::lock_guard lock(mutex_);
    MPI_Abort(MPI_COMM_WORLD, exit_code);
  }

 private:
  static int tag(Channel channel) { return static_cast<int>(channel); }

  static bool is_complete(MPI_Request& request) {
    int complete = 0;
    MPI_Test(&request, &complete, MPI_STATUS_IGNORE);
    return complete != 0;
  }

  int rank_ = 0;
  int size_ = 1;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Link> open_mpi_link() { return std::make_unique<MpiLink>(); }

}  // namespace grundy

#else

std::unique_ptr<grundy::Link> grundy::open_mpi_link() { return nullptr; }

#endif
