#include "tests/support/report_samples.h"

#include "tests/support/fault_samples.h"

#include <fmt/format.h>

#include <random>

namespace faultline::testing {

std::string BugReportSample::text() const {
    const std::string rule = "____________________________________________\n\n";
    const std::string loaded = "nvidia-uvm: Loaded the UVM driver, major device number 511.\n";
    std::string dump;
    for (int row = 0; dump.size() < dumpBytes; ++row) {
        dump += fmt::format("{:02x}: de 10 30 23 06 04 10 00 a1 00 02 03 {:02x} 00 00 00\n", row % 256,
                            row * 7 % 251);
    }
    std::string routine;
    for (int line = 0; routine.size() < dmesgBytes; ++line) {
        routine += fmt::format("[    1.{:06}] pci 0000:{:02x}:00.0: BAR {} [mem 0x{:08x}]: assigned\n", line,
                               line % 256, line % 6, line * 4096);
    }
    std::string text =
        rule + "Start of NVIDIA bug report log file.\n\nnvidia-bug-report.sh Version: 35564518\n\n";
    text +=
        "Date: Mon Mar  2 09:00:00 AM CST 2026\nuname: Linux " + node + " 6.1.0 #1 SMP x86_64 GNU/Linux\n\n";
    text += rule + "*** /proc/cmdline\n*** ls: -r--r--r-- 1 root root 0 2026-03-02 01:00:02.000000000 -0600 "
                   "/proc/cmdline\nro\n\n";
    text += rule + "*** /var/log/Xorg.0.log\n[    12.345] (EE) Failed to load module\n\n";
    text += rule + "/usr/bin/lspci -nnDvvvxxxx\n\n" + dump + "\n";
    text += rule + "Scanning kernel log files for NVIDIA kernel messages:\n\n  /var/log/kern.log:\n\n  "
                   "journalctl -b -0:\n";
    text += "Mar 02 01:00:12 image kernel: " + loaded;
    text += fault.empty() ? "" : "Mar 02 02:00:00 " + node + " kernel: " + fault + "\n";
    text += earlierBoot.empty() ? "" : "\n  journalctl -b -1:\n" + earlierBoot;
    text += "\n" + rule + "dmesg:\n\n[    0.000000] Linux version 6.1.0 (a@b) #1 SMP\n" + routine +
            "[   12.000000] " + loaded;
    text += fault.empty() ? "" : "[ 3600.000000] " + fault + "\n";
    text += rule + "/usr/bin/nvidia-smi --query\n\n" +
            gpuListing({node + "1", node + "2"}, "", "NVIDIA H100 80GB HBM3");
    text += "\n/usr/bin/nvidia-smi --query --unit\n\n==============NVSMI LOG==============\n\nAttached Units "
            ": 0\n\n";
    text += rule + "/usr/sbin/ibstat\n\n" + portListing("uu") +
            "\nRunning InfiniBand commands for device: mlx5_0\n\n";
    return text + rule + "End of NVIDIA bug report log file.\n";
}

std::string manyResults(int nodes, int tests) {
    std::minstd_rand random(1);
    const auto noise = [&] { return (static_cast<double>(random() % 2001) - 1000) / 1000; };
    std::string text;
    for (int node = 1; node <= nodes; ++node) {
        text += fmt::format("{{\"node\": \"n{}\"", node);
        for (int test = 0; test < tests; ++test) {
            const double usual = node % 50 == 0 && test % 3 == 0 ? 70 : 100;
            const double value = node == 7 && test == tests - 1 ? 40 : usual;
            text += fmt::format(", \"bench/test{}_bw\": {:.3f}", test, value + noise() + noise() + noise());
        }
        text += "}\n";
    }
    return text;
}

} // namespace faultline::testing
