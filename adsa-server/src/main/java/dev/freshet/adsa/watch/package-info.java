/** What people and monitors see of a running service: its report, the dashboard, metrics, health and taps. */
@NullMarked
package dev.freshet.adsa.watch;

import org.jspecify.annotations.NullMarked;
