package dev.freshet.formats.json;

import dev.freshet.formats.values.ColumnSlots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which slot each member of an object is read into. A nested member goes by its path, so the columns {@code
 * customer_name} and {@code customer.name} both read {@code {"customer": {"name": ...}}}. It belongs to one thread.
 */
public final class MemberPaths {
    /** Objects that are keyed by data, such as by ids, would otherwise fill the memory. */
    private static final int MAX_REMEMBERED = 4_096;

    /** Names that lie deeper find no column, which bounds the recursion of a reader. */
    private static final int MAX_DEPTH = 100;

    /** A member, and its name as it was written. */
    private record Spelled(Member member, byte[] name) {}

    /** A place in the objects. */
    public final class Member {
        private final Map<String, Member> children = new LinkedHashMap<>();
        /** The children in the order of the last object. The next one nearly always has the same. */
        private final List<Spelled> lastOrder = new ArrayList<>();

        private final String path;
        private final int depth;
        private final int slot;
        private final int rank;
        private final boolean leadsToColumns;

        private Member(String path, int depth) {
            this.path = path;
            this.depth = depth;
            this.slot = depth == 0 || ignored.contains(path) ? ColumnSlots.UNKNOWN : slots.find(path);
            this.rank = slot == ColumnSlots.UNKNOWN ? 0 : slots.closeness(slot, path) * 2 + (depth == 1 ? 1 : 0);
            this.leadsToColumns = depth < MAX_DEPTH && slots.anyStartsWith(path);
        }

        Member child(String name) {
            Member child = children.get(name);
            if (child == null) {
                child = new Member(depth == 0 ? name : path + "." + name, depth + 1);
                if (remembered < MAX_REMEMBERED) {
                    children.put(name, child);
                    remembered++;
                }
            }
            return child;
        }

        /** The child that the last object had in this place, if its name was written alike. */
        @Nullable
        Member lastChildAt(int index, byte[] text, int from, int to) {
            Spelled last = index < lastOrder.size() ? lastOrder.get(index) : null;
            return last != null && Arrays.equals(last.name, 0, last.name.length, text, from, to) ? last.member : null;
        }

        void rememberChildAt(int index, Member child, byte[] name) {
            if (index < lastOrder.size()) {
                lastOrder.set(index, new Spelled(child, name));
            } else if (index == lastOrder.size() && remembered < MAX_REMEMBERED) {
                lastOrder.add(new Spelled(child, name));
                remembered++;
            }
        }

        int depth() {
            return depth;
        }

        /** The slot, or {@link ColumnSlots#UNKNOWN}. */
        int slot() {
            return slot;
        }

        public String path() {
            return path;
        }

        /** Whether a column may read a member within this one. */
        boolean leadsToColumns() {
            return leadsToColumns;
        }

        private Stream<Member> descendants() {
            return children.values().stream().flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
        }
    }

    private final ColumnSlots slots;
    private final Set<String> ignored;
    private final Set<String> outranked = new HashSet<>();
    private final Member root;
    private int remembered;

    /** The ignored paths are read into no slot. */
    public MemberPaths(ColumnSlots slots, Set<String> ignored) {
        this.slots = slots;
        this.ignored = ignored;
        this.root = new Member("", 0);
    }

    ColumnSlots slots() {
        return slots;
    }

    Member root() {
        return root;
    }

    /** Of two members of one object that lead to the same slot, the one whose name is closer to the column's; null if neither is. */
    @Nullable
    Member closer(Member one, Member other) {
        if (one.rank == other.rank) {
            return null;
        }
        if (outranked.size() < MAX_REMEMBERED) {
            outranked.add((one.rank < other.rank ? one : other).path);
        }
        return one.rank < other.rank ? other : one;
    }

    /** The paths that were seen beside a closer one. */
    Set<String> outranked() {
        return Set.copyOf(outranked);
    }

    boolean hasSeenColumn() {
        return root.descendants().anyMatch(member -> member.slot != ColumnSlots.UNKNOWN);
    }

    /** What to tell the user of the members that were seen and are not read. */
    List<String> describeUnread() {
        Set<Integer> seen = root.descendants().map(Member::slot).collect(Collectors.toSet());
        List<String> unread = new ArrayList<>();
        collectUnread(root, unread);
        List<String> notices = new ArrayList<>();
        for (String path : unread) {
            int meant = slots.misspelt(path, slot -> !seen.contains(slot));
            if (meant != ColumnSlots.UNKNOWN && seen.add(meant)) {
                notices.add(slots.describeMisspelling(path, meant));
            }
        }
        if (!unread.isEmpty()) {
            notices.add(slots.describeIgnored(unread));
        }
        return notices;
    }

    private void collectUnread(Member parent, List<String> unread) {
        for (Member member : parent.children.values()) {
            if (member.slot == ColumnSlots.UNKNOWN && !member.children.isEmpty()) {
                collectUnread(member, unread);
            } else if (member.slot == ColumnSlots.UNKNOWN || outranked.contains(member.path)) {
                unread.add(member.path);
            }
        }
    }
}
