"""Pulls from a real ClickHouse, whose zone is not UTC."""
from logs import MICRO, LogTests, marks, ticks
from pulling import HOUR, START, PullTest, span
from servers import ClickHouse

LIMITS = {"reader": {},
          "strict": {"max_result_rows": 700},
          "silent": {"max_result_rows": 700, "result_overflow_mode": "break", "max_block_size": 100},
          "small": {"max_rows_to_sort": 700}}
PASSWORD = {"FAULTLINE_TOKEN": ClickHouse.PASSWORD}


class ClickHouseTest(LogTests, PullTest):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(ClickHouse(LIMITS))
        cls.options = ("--clickhouse", cls.server.url)

    def setUp(self):
        super().setUp()
        for table in self.server.run("SHOW TABLES").split():
            self.server.run(f"DROP TABLE {table}")

    def serve(self, lines):
        self.server.fill("logs", "ts UInt64, host String, level String, message String", lines)
        return self.options

    def add(self, lines):
        self.server.run("INSERT INTO logs VALUES " + ",".join(map(str, lines)))

    def test_many_lines_of_one_stamp_come_whole_under_each_limit_of_the_server(self):
        lines = ticks(1500) + [((START + 77) * MICRO, f"n{at % 3}", "", f"app: burst b{at // 2}") for at in range(3000)]
        self.serve(lines)
        for user in LIMITS:
            with self.subTest(user):
                self.case = self.folder / f"{user}.faultline"
                sources = self.pull(*self.options, *span(START, START + HOUR), "--user", user, env=PASSWORD)
                self.assertEqual([source["status"] for source in sources], ["ok"])
                self.assertSameItems(self.messages(), marks(lines))

    def test_each_kind_of_time_column_gives_the_same_moments(self):
        for kind, unit in (("DateTime", 1), ("UInt32", 1), ("Int64", 10**3), ("UInt64", 10**9), ("Float64", 1)):
            with self.subTest(kind):
                self.case = self.folder / f"{kind}.faultline"
                self.server.fill(f"of{kind}", f"time {kind}, node String, msg String",
                                 [((START + at) * unit, "n1", f"t{at}") for at in range(9)])
                self.pull(*self.options, "--table", f"of{kind}", *span(START + 2, START + 3))
                self.assertEqual(self.messages(), [((START + at) * MICRO, "n1", f"t{at}") for at in (2, 3)])

    def test_unusual_columns_are_named_by_the_user(self):
        self.server.fill("odd", "at DateTime, `the box` Nullable(String), said String, Priority UInt8, tag Enum8('kernel' = 1)",
                         [(START, "n1", "NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.", 3, "kernel"),
                          (START, "n2", "all is well", 6, "kernel"), (START + 1, None, "of no node", 2, "kernel")])
        self.assertIn("Map one of these to the role node: at, the box, said",
                      self.refusal(*self.options, "--table", "odd", *span(START, START + 9)))
        self.pull(*self.options, *span(START, START + 9), "--map", "node=the box", "--map", "message=said", "--severity", "error")
        self.assertEqual(self.rows("SELECT node, program FROM events"), [("n1", "kernel"), (None, "kernel")])
        self.assertEqual(self.verdicts()["n1"][0], "drain")

    def test_a_query_is_a_table_a_condition_or_a_select(self):
        lines = ticks(30)
        self.serve(lines)
        for at, (query, expected) in enumerate({"default.logs": lines, "message LIKE '%t2_' -- the twenties": lines[20:],
                                                "SELECT ts, host AS node, message FROM logs WHERE host = 'n2';": lines[1::4]}.items()):
            with self.subTest(query):
                self.case = self.folder / f"{at}.faultline"
                self.pull(*self.options, *span(START, START + HOUR), "--query", query)
                self.assertSameItems(self.messages(), marks(expected))

    def test_of_two_tables_none_is_guessed(self):
        self.serve(ticks(3))
        self.server.run("CREATE TABLE older AS logs")
        self.assertIn("These hold log lines: default.logs, default.older", self.refusal(*self.options, *span(START, START + 9)))

    def test_the_name_of_a_table_stays_text(self):
        self.serve(ticks(3))
        self.assertIn("doesn't exist", self.refusal(*self.options, *span(START, START + 9), "--table", "logs` WHERE 1 --"))

    def test_a_wrong_password_is_named_as_the_cause(self):
        said = self.refusal(*self.options, *span(START, START + 9), "--user", "reader", env={"FAULTLINE_TOKEN": "not-the-password"})
        self.assertRegex(said, r"access is refused .*Wrong password.*Check the token in \$FAULTLINE_TOKEN")
        self.assertNotIn("not-the-password", said)

    def test_a_password_in_the_address_is_used_and_not_kept(self):
        self.serve(ticks(3))
        for at, url in enumerate((f"http://reader:{ClickHouse.PASSWORD}@{self.server.host}",
                                  f"{self.server.url}/?user=reader&password={ClickHouse.PASSWORD}")):
            self.case = self.folder / f"{at}.faultline"
            sources = self.pull("--clickhouse", url, *span(START, START + 9))
            self.assertEqual(sources[0]["pulled"]["address"], self.server.url)
            self.assertNotIn(ClickHouse.PASSWORD.encode(), self.case.read_bytes())

    def test_a_large_pull_is_stored_in_pieces_that_join(self):
        self.serve(ticks(1))
        self.server.run(f"INSERT INTO logs SELECT {START * MICRO} + intDiv(number, 4) * 1000, concat('n', toString(number % 4 + 1)), '', "
                        "concat('cron: tick ', toString(number)) FROM numbers(1, 1199999)")
        self.assertEqual(len(self.pull(*self.options, *span(START, START + HOUR))), 2)
        self.assertEqual(self.rows("SELECT count(*), sum(time_us % 1000000000) FROM events"),
                         [(1200000, sum((START * MICRO + number // 4 * 1000) % 10**9 for number in range(1200000)))])
