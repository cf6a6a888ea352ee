@NullMarked
package dev.freshet.adsa.deploy;

import org.jspecify.annotations.NullMarked;
