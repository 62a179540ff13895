#pragma once

#include "core/ingest/copies/continuation.h"
#include "core/ingest/copies/source_index.h"
#include "core/ingest/logs/log_reading.h"
#include "core/ingest/read_source.h"
#include "core/store/pending_import.h"

namespace faultline::ingest {

/// One change to a case's sources. All of it becomes visible on publish(), or none of it does.
///
/// Files are read one after another, but a log's blocks may still be in the thread pool when the next file
/// starts. So the last steps for each file are queued in the pool too, which runs them in the files' order.
class ImportRun : public FileVisitor {
public:
    ImportRun(store::CaseFile& file, ReadOptions options, Progress& progress);

    void visit(const Origin& origin, ByteStream& content) override;
    void reject(const Origin& origin, SourceStatus status, std::string_view cause) override;

    /// If parsing fails with these options, the earlier source stays.
    void readAgain(const Source& earlier, const ReadOptions& options);
    /// Imports a source of another case. `holder` is the source there that stores its text, or null.
    void carryOver(store::CaseFile& from, const Source& earlier, const Source* holder);
    void remove(std::span<const Source> sources);

    /// Commits the change, and returns what became of each file.
    std::vector<Source> publish();

private:
    struct Reading {
        Source source;
        Origin origin;
        Content content;
        /// Null unless the file is a log.
        std::shared_ptr<LogReading> log;
        /// The hash before blanking, which a case has if its import did not recognise the secrets.
        std::string rawHash;
    };

    void importFile(const Origin& origin, ByteStream& content, const ReadOptions& asked, Time imported);
    void importSections(Reading& file, ReadOptions asked);

    std::shared_ptr<Reading> read(Source source, const Origin& origin, FileText& text, Keep keep);
    /// The caller must pass the result to finish().
    std::shared_ptr<Reading> reread(const Source& earlier, const ReadOptions& options, ByteStream& content);
    std::shared_ptr<Reading> rereadStored(const Source& earlier);
    Source& finish(Reading& file);
    void retire(const Source& source);

    // The members from here to allRecordsOf(), and remove(), are defined in copies/settling.cpp.
    ReadOptions optionsOfEarlierCopy(const Origin& origin, FileText& text);
    void settleAgainstTwin(Reading& file, bool hasOptions);
    void settleCopies();
    void takeOverGrownCopies(Source& source);
    void takeOver(const Source& earlier, const Continuation& continuation, Source& later);
    /// Queues the earlier copies of a file, whose records may change when this copy is added or removed.
    void unsettleCopiesBefore(const Source& source);
    void settleAgainstLaterCopies(const Source& earlier);
    /// A source's records as parsed, including those that a later copy supersedes.
    const Records& allRecordsOf(const Source& source);

    ReadOptions options_;
    Zone zone_;
    Time start_ = now();
    Progress* progress_;
    store::CaseFile* file_;
    store::PendingImport pending_;
    SourceIndex sources_;
    std::vector<FinishedLog> logs_;
    /// The sources that publish() reports on, and all that this run wrote.
    std::vector<Source*> outcome_;
    std::vector<Source*> written_;
    /// For sources of old cases, which have no Provenance::identity: the stored path, by its canonical form.
    std::unordered_map<std::string, std::string> formerPaths_;
    /// The copies whose records must be compared with later copies, oldest first.
    std::map<std::pair<Time, SourceId>, const Source*> unsettled_;
    std::map<SourceId, Records> allRecords_;
    /// Remarks that publish() reports and the case does not store.
    std::map<SourceId, std::string> news_;
    /// Declared last, so that its threads stop before anything that they use is destroyed.
    OrderedPool pool_;
};

} // namespace faultline::ingest
