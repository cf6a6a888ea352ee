/** What a sender and the staging area say to each other, and its form on a byte stream. */
@NullMarked
package dev.freshet.records.wire;

import org.jspecify.annotations.NullMarked;
