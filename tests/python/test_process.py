"""The package among the other users of a process: signals, threads, forks and h5py."""
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import grundy

# They would take months.
ENDLESS = {"values": lambda: grundy.values("0.06", 10**8), "play": lambda: grundy.play("0.06", 10**8),
           "run": lambda: grundy.run("0.06", 10**8, "run")}


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_runs_meanwhile_and_ctrl_c_stops_it(name):
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ENDLESS[name]()
    timer.join()
    if name == "run":
        assert grundy.open("run").summary["stopped"] == "signal"


def test_ctrl_c_stops_a_check_on_several_threads():
    run = grundy.run("0.*", 130)  # its last heaps have billions of moves
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        grundy.verify(run, full=True, start=125, threads=2)
    timer.join()


@pytest.mark.filterwarnings("error")
def test_a_hopeless_job_gets_a_warning():
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(grundy.values, "0.06", 10**12, 10**12, threads=1),
                pool.submit(grundy.run, "0.06", 10**12, keep="waypoints", threads=1, max_time="2m")]
    for job in jobs:
        with pytest.raises(RuntimeWarning, match="heap 1,000,000,000,000 takes .* years"):
            job.result()


def test_a_run_saves_what_it_reported_when_the_callback_raises():
    counted = []

    def progress(heaps):
        counted.append(heaps)
        if sum(counted) > 5000:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        grundy.run("0.06", 10**8, "run", progress=progress)
    assert len(grundy.open("run")) == sum(counted)


def test_a_callback_may_use_the_package_but_not_change_the_vector_target():
    seen = []

    def progress(_):
        seen.append(grundy.open("run").summary["running"])
        with pytest.raises(grundy.Error, match="in use"):
            grundy.run("0.6", 9, "run")
        with pytest.raises(grundy.Error, match="beside another"):
            grundy.run("0.6", 9, "other", simd="scalar")

    grundy.run("0.6", 10, "run")
    assert not grundy.run("0.6", 11, "run", progress=progress).summary["running"] and seen[0]


def test_a_forked_child_can_use_threads(script):
    assert script("""
        import functools, multiprocessing, grundy
        compute = functools.partial(grundy.values, "0.6", threads=2)
        here = compute(2**19)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print((pool.apply_async(compute, [2**19]).get(120) == here).all())
        """) == "True\n"


@pytest.mark.parametrize("imports", ["h5py, grundy", "grundy; grundy.run('0.6', 9, 'run'); import h5py"])
def test_h5py_works_beside_it(script, imports):
    assert script(f"""
        import {imports}
        import ctypes, threading
        mine = h5py.File("mine.h5", "w")
        mine["kept"] = [1, 2, 3]
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(mine))  # so that only HDF5's own clean-up can close it
        worker = threading.Thread(target=lambda: [grundy.run("0.6", to, "run")[:] for to in range(10, 30)])
        worker.start()
        while worker.is_alive():
            mine.visit(lambda name: None if mine[name][0] == 1 else 1 / 0)
        with h5py.File("run/sequence.h5") as index:
            print(index["values"][:].tolist() == list(grundy.open("run")), len(grundy.run("0.6", 99, "run")))
        """) == "True 100\n"
    assert script("import h5py; print(h5py.File('mine.h5')['kept'][:])") == "[1 2 3]\n"


def test_h5py_and_a_run_read_the_same_files_in_either_order(script):
    assert script("""
        import h5py, grundy
        run = grundy.run("kayles", 1000, "k")
        dataset = h5py.File("k/sequence.h5")["values"]
        print(run[:6], dataset[:6])
        del run
        segment = h5py.File("k/values-000001.h5")
        print(grundy.open("k")[:6], dataset[:6])
        print(grundy.run("kayles", 2000, "k", no_period=True)[1999], h5py.File("k/sequence.h5")["values"][1999])
        """) == "[0 1 2 3 1 4] [0 1 2 3 1 4]\n" * 2 + "2 2\n"


def test_a_failed_write_leaves_hdf5_sound_for_the_hosts_own_files(script):
    assert script("""
        import ctypes, resource, h5py, grundy
        grundy.values("0.6", 5000)  # LLVM's OpenMP writes a file of its own as it starts, which the limit would refuse
        for limit in range(500, 16_000, 500):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, -1))
            try:
                grundy.run("0.6", 5000, str(limit))
            except grundy.Error as error:
                last = error
        resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
        mine = h5py.File("mine.h5", "w")
        mine["kept"] = [1, 2, 3]
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(mine))  # so that only HDF5's own clean-up can close it
        print("File too large" in str(last), [each.name for each in h5py.h5f.get_obj_ids(types=h5py.h5f.OBJ_FILE)])
        """) == "True [b'mine.h5']\n"
    assert script("import h5py; print(h5py.File('mine.h5')['kept'][:])") == "[1 2 3]\n"


def test_hdf5_prints_the_errors_of_others_still(script):
    assert "HDF5-DIAG" in script("""
        import ctypes, os, grundy
        grundy.run("0.6", 9, "run")
        os.dup2(1, 2)
        ctypes.CDLL(grundy._core.__file__).H5Fclose(ctypes.c_int64(0))
        """)


def test_the_run_of_a_daemon_thread_is_saved_at_exit(script):
    script("""
        import threading, grundy
        going = threading.Event()
        threading.Thread(target=lambda: grundy.run("0.06", 10**8, "run", progress=lambda _: going.set()),
                         daemon=True).start()
        going.wait()
        """)
    assert grundy.open("run").summary["stopped"] == "signal"


def test_a_child_that_is_forked_during_a_run_holds_nothing(script):
    assert script("""
        import multiprocessing, threading, warnings, grundy
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads
        going, forked = threading.Event(), threading.Event()
        worker = threading.Thread(target=grundy.run, args=["0.6", 9, "run"],
                                  kwargs={"progress": lambda _: going.set() or forked.wait()})
        worker.start()
        going.wait()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            forked.set()
            worker.join()
            print(len(pool.apply(grundy.run, ["0.6", 20, "run"], {"simd": "scalar"})))
        """) == "21\n"
