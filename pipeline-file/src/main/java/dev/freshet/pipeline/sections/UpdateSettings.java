package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;

/** The {@code updates} section: how commits and views share the warehouse's connections. It changes no result. */
public record UpdateSettings(Order order, Tracks tracks) {
    /** Which of the waiting jobs goes first. */
    public enum Order {
        FIFO,
        PRIORITIZED_EDF,
        SHORTEST_FIRST,
        MAX_BENEFIT;

        @Override
        public String toString() {
            return Setting.spelling(this);
        }
    }

    /** Which tracks a job may run on. */
    public enum Tracks {
        GLOBAL,
        EDF_PARTITIONED,
        PROPORTIONAL,
        MULTITRACK;

        @Override
        public String toString() {
            return Setting.spelling(this);
        }
    }

    public static final UpdateSettings DEFAULTS = new UpdateSettings(Order.MAX_BENEFIT, Tracks.PROPORTIONAL);

    static final Form FORM = Form.keys()
            .optional("order", Form.choice(Order.class), "Which of the waiting commits and refreshes goes first.")
            .optional("tracks", Form.choice(Tracks.class), "Which connections each may use.");

    static UpdateSettings read(Setting updates) {
        return new UpdateSettings(
                updates.find("order").map(order -> order.choice(Order.class)).orElse(DEFAULTS.order),
                updates.find("tracks")
                        .map(tracks -> tracks.choice(Tracks.class))
                        .orElse(DEFAULTS.tracks));
    }
}
