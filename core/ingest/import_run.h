#pragma once

#include "core/ingest/copies/continuation.h"
#include "core/ingest/copies/source_index.h"
#include "core/ingest/logs/log_reading.h"
#include "core/ingest/read_source.h"
#include "core/store/pending_import.h"

namespace faultline::ingest {

/// One change to a case's sources, which shows whole on publish() or not at all.
///
/// Files are read one after another, but a log's blocks may still be on the pool when the next file starts.
/// So whatever concludes a file goes through the pool too, and happens in the files' order.
class ImportRun : public FileVisitor {
public:
    ImportRun(store::CaseFile& file, ReadOptions options, Progress& progress);

    void visit(const Origin& origin, ByteStream& content) override;
    void reject(const Origin& origin, SourceStatus status, std::string_view cause) override;

    /// If it fails with these options, the earlier reading stays.
    void readAgain(const Source& earlier, const ReadOptions& options);
    /// Takes over a source of another case, whose stored text is that of `holder`. Null if it has none.
    void carryOver(store::CaseFile& from, const Source& earlier, const Source* holder);
    void remove(std::span<const Source> sources);

    /// What became of each file.
    std::vector<Source> publish();

private:
    struct Reading {
        Source source;
        Origin origin;
        Content content;
        /// Null unless it is a log.
        std::shared_ptr<LogReading> log;
        /// A case may know the file by it, from before its secrets were known as such.
        std::string rawHash;
    };

    void importFile(const Origin& origin, ByteStream& content, const ReadOptions& asked, Time imported);
    void importSections(Reading& file, ReadOptions asked);

    std::shared_ptr<Reading> read(Source source, const Origin& origin, FileText& text, Keep keep);
    /// Not yet finished.
    std::shared_ptr<Reading> reread(const Source& earlier, const ReadOptions& options, ByteStream& content);
    std::shared_ptr<Reading> rereadStored(const Source& earlier);
    Source& finish(Reading& file);
    void retire(const Source& source);

    // These, and remove(), are in copies/settling.cpp.
    ReadOptions optionsOfEarlierCopy(const Origin& origin, FileText& text);
    void settleAgainstTwin(Reading& file, bool hasOptions);
    void settleCopies();
    void takeOverGrownCopies(Source& source);
    void takeOver(const Source& earlier, const Continuation& continuation, Source& later);
    /// Marks the copies whose records may change when this one comes or goes.
    void unsettleCopiesBefore(const Source& source);
    void settleAgainstLaterCopies(const Source& earlier);
    /// Before anything was superseded.
    const Records& allRecordsOf(const Source& source);

    ReadOptions options_;
    Zone zone_;
    Time start_ = now();
    Progress* progress_;
    store::CaseFile* file_;
    store::PendingImport pending_;
    SourceIndex sources_;
    std::vector<FinishedLog> logs_;
    /// The files that this run was asked about, and those that it wrote for any reason.
    std::vector<Source*> outcome_;
    std::vector<Source*> written_;
    /// The paths of the sources that have no identity, by where they lead from the working folder.
    std::unordered_map<std::string, std::string> formerPaths_;
    /// Oldest first.
    std::map<std::pair<Time, SourceId>, const Source*> unsettled_;
    std::map<SourceId, Records> allRecords_;
    /// What to say of a file in the outcome alone.
    std::map<SourceId, std::string> news_;
    /// Last, so that its threads stop before anything that they use goes.
    OrderedPool pool_;
};

} // namespace faultline::ingest
