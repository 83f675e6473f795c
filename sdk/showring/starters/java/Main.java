import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.util.*;

/** Speaks Showring's line protocol, and asks Bot.java for each move. */
class Main {
    /** The facts are the view, by paths such as "scores.0". */
    record Turn(Map<String, String> facts, List<String> actions, long msLeft) {}

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var output = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        var facts = new HashMap<String, String>();
        var actions = new ArrayList<String>();
        var bot = new Bot();
        output.println("ready flat");
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ", line.startsWith("fact ") ? 3 : 2);
            switch (words[0]) {
                case "fact" -> facts.put(words[1], words[2]);
                case "action" -> actions.add(words[1]);
                case "go" -> {
                    output.println(bot.act(new Turn(facts, actions, Long.parseLong(words[1]))));
                    facts = new HashMap<>();
                    actions = new ArrayList<>();
                }
                default -> {}
            }
        }
    }
}
