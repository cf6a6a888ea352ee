package dev.freshet.adsa.follow;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What an agent follows. Its pipeline file says where the live sources are, and the service says which of them it has and
 * with what columns. So it does not matter whether the file is ahead of the service's plan or behind it.
 *
 * @param served the columns of the service's sources, once it has been heard from
 */
public record AgentPlan(
        Deployment deployment, List<SourceSettings> sources, Optional<Map<String, List<Field>>> served) {
    /** Whether the agent can go on as it is under a service with these sources. */
    public boolean fits(Map<String, List<Field>> now) {
        return served.map(now::equals)
                .orElseGet(() -> sources.stream()
                        .map(SourceSettings::spec)
                        .allMatch(source -> source.schema()
                                .fields()
                                .equals(now.getOrDefault(
                                        source.name(), source.schema().fields()))));
    }

    public AgentPlan heardFrom(Map<String, List<Field>> now) {
        return new AgentPlan(deployment, sources, Optional.of(now));
    }

    /**
     * The plan under a service with these sources.
     *
     * @param candidates the live sources of the file as it is now
     */
    public AgentPlan next(
            Deployment edited,
            List<SourceSettings> candidates,
            Map<String, List<Field>> now,
            Consumer<String> notices) {
        List<SourceSettings> followed = new ArrayList<>();
        for (SourceSettings source : candidates) {
            String name = source.spec().name();
            List<Field> columns = now.get(name);
            if (columns != null) {
                followed.add(withColumns(source, new Schema(columns), notices));
            } else if (isUnknownToService(name)) {
                // The service refuses its first rows, and says why.
                followed.add(source);
            } else {
                notices.accept("source " + name
                        + " is not followed: the service has no such source that this agent may write");
            }
        }
        return new AgentPlan(edited, followed, Optional.of(now));
    }

    private boolean isUnknownToService(String name) {
        return sources.stream().anyMatch(source -> source.spec().name().equals(name))
                && served.filter(known -> known.containsKey(name)).isEmpty();
    }

    /** Only the file tells where a column of a fixed-width record lies. */
    private static SourceSettings withColumns(SourceSettings source, Schema columns, Consumer<String> notices) {
        SourceSpec spec = source.spec();
        if (columns.equals(spec.schema())) {
            return source;
        }
        boolean usable = source.format().fixed() == null && spec.key().stream().allMatch(columns::has);
        notices.accept(
                "source " + spec.name() + " has other columns in the service than in this agent's pipeline file; "
                        + (usable
                                ? "the service's are read"
                                : "the file's are read, so make the two agree and start the agent again"));
        return usable ? source.with(new SourceSpec(spec.name(), columns, spec.key(), spec.orderBy())) : source;
    }
}
