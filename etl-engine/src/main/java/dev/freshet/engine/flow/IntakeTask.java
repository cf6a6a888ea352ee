package dev.freshet.engine.flow;

import dev.freshet.engine.flow.admission.ChangeAdmission;
import dev.freshet.engine.flow.driver.OutputCollector;
import dev.freshet.engine.flow.driver.QueueElement;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Where rows enter: takes one log entry at a step, and gives each source its share and the position's end. */
final class IntakeTask extends FlowTask {
    private record Entrance(ChangeAdmission admission, OutputCollector collector, PackQueue queue) {}

    private final FlowInlet inlet;
    private final Function<LogEntry, Moment> moments;
    private final Map<String, Entrance> sources = new LinkedHashMap<>();
    private int rowsTaken;

    IntakeTask(FlowInlet inlet, Function<LogEntry, Moment> moments, long startPosition) {
        super("intake", startPosition);
        this.inlet = inlet;
        this.moments = moments;
    }

    void feed(OperatorTask source, ChangeAdmission admission, OutputCollector collector, PackQueue queue) {
        sources.put(source.name(), new Entrance(admission, collector, queue));
        source.read(queue, this);
    }

    @Override
    boolean hasWork() {
        return true;
    }

    @Override
    long waitingRows() {
        return 0;
    }

    @Override
    void begin() {
        rowsTaken = 0;
    }

    @Override
    boolean work() {
        LogEntry entry = inlet.poll();
        if (entry == null) {
            return false;
        }
        if (entry.position() != completedPosition + 1) {
            throw new IllegalStateException("position " + entry.position() + " follows " + completedPosition);
        }
        Moment moment = moments.apply(entry);
        sources.values().forEach(source -> source.collector().workOn(moment));
        for (Changes changes : entry.changes()) {
            Entrance source = sources.get(changes.source());
            if (source == null) {
                throw new IllegalStateException(
                        "position " + entry.position() + " holds rows of unknown source " + changes.source());
            }
            source.admission().admit(changes, rowsTaken, source.collector());
            rowsTaken += changes.rows().size();
        }
        QueueElement end = new QueueElement.End(moment);
        sources.values().forEach(source -> source.collector().pass(end));
        return true;
    }

    @Override
    void finish() {
        rowsIn += rowsTaken;
        sources.values().forEach(source -> rowsOut += source.collector().drainTo(source.queue()::add));
        completedPosition++;
    }
}
