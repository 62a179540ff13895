#include "core/catalog/baselines.h"
#include "core/features/outliers/settings.h"
#include "core/features/settings.h"
#include "core/workbench/profile.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class CatalogTest : public QObject {
    Q_OBJECT

private slots:

    void aBaselineIsForItsOwnGpuModelOnly() {
        const catalog::Baseline baseline{.gpuModel = "H200"};
        QVERIFY(baseline.allowsModel("NVIDIA H200") && baseline.allowsModel("H200 NVL"));
        QVERIFY(!baseline.allowsModel("NVIDIA GH200 480GB"));
    }
    void knowsTheAzureSkusByAnyName() {
        Settings settings;
        catalog::chooseBaseline(settings, "standard_nd96isr_h100_v5", catalog::builtInBaselines());
        QVERIFY((*catalog::baselineOf(settings)->limitsFor("gemm") == catalog::Limits{769, 742, 715}));
        VERIFY_REFUSES(catalog::chooseBaseline(settings, "a100", catalog::builtInBaselines()),
                       "choose from gb200, gb300, h100, h200");
    }

    void aUsersBaselineTravelsWithTheSettings() {
        const Scratch scratch;
        const auto file = scratch.put("own.toml", "# mine\n[lab]\ntests.gemm = { expected = 300 }\n");
        catalog::saveBaseline(file, {.name = "other \"one\"", .tests = {{"mem-bw/a.b", {1.5}}}});
        QVERIFY(readFile(file).starts_with("# mine"));

        Settings settings;
        catalog::chooseBaseline(settings, "other \"one\"", catalog::availableBaselines(file));
        std::filesystem::remove(file);
        VERIFY_NEAR(catalog::baselineOf(settings)->limitsFor("mem-bw/a.b")->expected, 1.5, 0);
    }

    void mistakesInABaselineFileAreNamed() {
        VERIFY_REFUSES(catalog::parseBaselines("[a]\ntests.gemm = {\n", "b.toml"), "b.toml:2");
        VERIFY_REFUSES(catalog::parseBaselines("[a]\ntests.gemm = { expcted = 1 }\n", "b.toml"),
                       "tests.gemm.expcted");
    }

    void aProfileComesBackAsItWasSaved() {
        const Scratch scratch;
        Settings saved;
        setByKey(saved, "outliers.z", "-2.5");
        setByKey(saved, "test.mem-bw/h2d.x.warn", "20");
        setByKey(saved, "topology.pattern", "(?P<rack>r\\d+)\"");
        writeProfile(scratch / "p.toml", saved);

        Settings loaded;
        setByKey(loaded, "outliers.mad", "-9");
        applyProfile(scratch / "p.toml", loaded);
        for (const auto& [key, value] : saved.chosen()) {
            COMPARE_TEXT(loaded.chosen().at(key), value);
        }
        QCOMPARE(loaded.number(setting::madLine), -2.0);
    }

    void badSettingsAreRefusedByName() {
        const Scratch scratch;
        Settings settings;
        VERIFY_REFUSES(setByKey(settings, "outliers.zz", "1"), "outliers.zz");
        VERIFY_REFUSES(setByKey(settings, "outliers.z", "2"), "from -20 to 0");
        VERIFY_REFUSES(setByKey(settings, "outliers.method", "best"), "auto|z|mad|both");
        VERIFY_REFUSES(setByKey(settings, "topology.pattern", "gpu-*"), "names no level");
        VERIFY_REFUSES(applyProfile(scratch.put("p.toml", "[outliers]\nz = 'low'\n"), settings),
                       "p.toml: outliers.z must be a number");
        VERIFY_REFUSES(applyProfile(scratch.put("n.toml", "profile_version = 2\n"), settings), "newer");
    }
};

FAULTLINE_TEST(CatalogTest)

} // namespace faultline::testing

#include "catalog_test.moc"
