/* Scope guards over framewatch.h, for C++11 and later. They need no exceptions or RTTI.
 *
 *     framewatch::client fw(options);
 *     while (running) {
 *         fw_frame(fw);
 *         { framewatch::phase_scope scope(fw, "physics"); step_world(); }
 *     }
 *
 * Each accepts a null client and an id of 0. FRAMEWATCH_DISABLE compiles them away. */
#ifndef FRAMEWATCH_HPP
#define FRAMEWATCH_HPP

#include "framewatch.h"

/* A guard with no name ends at once, and times nothing. gcc and clang can warn of it in every
 * language version, though clang calls the attribute an extension before C++20. */
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpedantic"
#endif
#if defined(__has_cpp_attribute)
#if __has_cpp_attribute(nodiscard) >= 201907
#define FW_KEEP [[nodiscard]]
#endif
#endif
#ifndef FW_KEEP
#define FW_KEEP
#endif

/* Inlined even without optimisation, so that a debug build does not time the guards' own calls. */
#if defined(__GNUC__)
#define FW_FLAT __attribute__((always_inline))
#else
#define FW_FLAT
#endif

namespace framewatch {

/* Files that are built with and without the switch may share a program, so their guards must not
 * share a name. */
#if defined(FRAMEWATCH_DISABLE)
inline namespace disabled {
#else
inline namespace enabled {
#endif

/* Owns a client, and closes it. It passes for an fw_client * in every call but fw_close. */
class client {
  public:
    /* Holds no client, so calls on it do nothing. */
    FW_FLAT client() noexcept : handle_(nullptr) {}
    FW_KEEP FW_FLAT explicit client(const fw_options &options) noexcept
        : handle_(fw_open(&options)) {}
    FW_FLAT client(client &&other) noexcept : handle_(other.release()) {}
    FW_FLAT client &operator=(client &&other) noexcept {
        fw_client *taken = other.release();
        ::fw_close(handle_);
        handle_ = taken;
        return *this;
    }
    FW_FLAT ~client() {
        ::fw_close(handle_);
    }

    FW_FLAT fw_client *get() const noexcept {
        return handle_;
    }
    FW_FLAT operator fw_client *() const &noexcept {
        return handle_;
    }
    /* The pointer would outlive the client. */
    operator fw_client *() const && = delete;

    /* Hands the client to the caller, who closes it. */
    FW_FLAT fw_client *release() noexcept {
        fw_client *released = handle_;
        handle_ = nullptr;
        return released;
    }

    /* It would be closed twice. */
    friend void fw_close(const client &) = delete;

  private:
    fw_client *handle_;
};

/* Times its scope as a phase, on the frame's thread. */
class phase_scope {
  public:
    FW_KEEP FW_FLAT phase_scope(fw_client *owner, fw_id phase_id) noexcept
        : client_(owner), phase_(phase_id) {
        fw_begin(client_, phase_);
    }
    /* By name. It is a template so that an id of 0 is not taken for a null name. */
    template <typename Char>
    FW_KEEP FW_FLAT phase_scope(fw_client *owner, const Char *name) noexcept
        : phase_scope(owner, fw_phase(owner, name)) {}
    FW_FLAT ~phase_scope() {
        fw_end(client_, phase_);
    }
    phase_scope(const phase_scope &) = delete;
    phase_scope &operator=(const phase_scope &) = delete;

  private:
    fw_client *client_;
    fw_id phase_;
};

/* Times its scope as a track, on any thread. The time goes to the frame that is open when the scope
 * ends, or to the one given, as from fw_frame_number when the work was submitted. */
class track_scope {
  public:
    FW_KEEP FW_FLAT track_scope(fw_client *owner, fw_id track_id) noexcept
        : client_(owner), track_(track_id), has_frame_(false), frame_(0), start_ns_(fw_now_ns()) {}
    FW_KEEP FW_FLAT track_scope(fw_client *owner, fw_id track_id, uint64_t frame_number) noexcept
        : client_(owner), track_(track_id), has_frame_(true), frame_(frame_number),
          start_ns_(fw_now_ns()) {}
    FW_FLAT ~track_scope() {
        uint64_t spent_ns = fw_now_ns() - start_ns_;
        if (has_frame_) {
            fw_track_add_to(client_, track_, frame_, spent_ns);
        } else {
            fw_track_add(client_, track_, spent_ns);
        }
    }
    track_scope(const track_scope &) = delete;
    track_scope &operator=(const track_scope &) = delete;

  private:
    fw_client *client_;
    fw_id track_;
    bool has_frame_;
    uint64_t frame_;
    uint64_t start_ns_;
};

} /* inline namespace */
} /* namespace framewatch */

#ifndef FW_PHASE
#define FW_PHASE(fw, name) const framewatch::phase_scope FW_SCOPE_ON_LINE(__LINE__)(fw, name)
#endif

#undef FW_KEEP
#undef FW_FLAT
#if defined(__clang__)
#pragma clang diagnostic pop
#endif

#endif
