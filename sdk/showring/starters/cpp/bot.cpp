// A bot for GAME_SLUG. `showring rules GAME_SLUG` describes its actions and its view.
// As it stands it knows a little about Plant, and plays any other game at random.
#include <cstdlib>

#include "reader.hpp"

// In Plant an action is a crop and a square, as in "corn a1". Corn scores most, and a field that is covered is lost.
int worth(const Turn& turn, const std::string& action) {
    std::string owner = turn.fact("board." + action.substr(action.rfind(' ') + 1) + ".owner");
    int covering = owner.empty() ? 0 : owner == turn.fact("seat") ? -2 : 2;
    return covering + (action.rfind("corn ", 0) == 0);
}

// Chooses one of turn.actions. Print notes to std::cerr.
std::string act(const Turn& turn) {
    std::vector<std::string> best;
    for (const std::string& action : turn.actions) {
        if (!best.empty() && worth(turn, action) > worth(turn, best[0])) best.clear();
        if (best.empty() || worth(turn, action) == worth(turn, best[0])) best.push_back(action);
    }
    return best[std::rand() % best.size()];
}

int main() { play(act); }
