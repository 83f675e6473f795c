import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;

/**
 * A bot for GAME_SLUG. `showring rules GAME_SLUG` describes its actions and its view.
 * As it stands it knows a little about Plant, and plays any other game at random.
 */
class Bot {
    /** Chooses one of turn.actions(). What it prints goes to its log. */
    String act(Main.Turn turn) {
        var actions = new ArrayList<>(turn.actions());
        Collections.shuffle(actions);
        return Collections.max(actions, Comparator.comparingInt(action -> worth(turn, action)));
    }

    /** In Plant an action is a crop and a square, as in "corn a1". Corn scores most, and a covered field is lost. */
    int worth(Main.Turn turn, String action) {
        String owner = turn.facts().get("board." + action.substring(action.indexOf(' ') + 1) + ".owner");
        int covering = owner == null ? 0 : owner.equals(turn.facts().get("seat")) ? -2 : 2;
        return covering + (action.startsWith("corn ") ? 1 : 0);
    }
}
