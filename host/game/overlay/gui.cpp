#include "host/game/overlay/gui.hpp"

#include <algorithm>
#include <utility>

#include "host/game/overlay/palette.hpp"
#include "host/game/window/meshes.hpp"

namespace ara {
namespace {

constexpr std::pair<ImGuiKey, SDL_Scancode> editing_keys[] = {
    {ImGuiKey_Tab, SDL_SCANCODE_TAB},
    {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
    {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
    {ImGuiKey_UpArrow, SDL_SCANCODE_UP},
    {ImGuiKey_DownArrow, SDL_SCANCODE_DOWN},
    {ImGuiKey_Home, SDL_SCANCODE_HOME},
    {ImGuiKey_End, SDL_SCANCODE_END},
    {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
    {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
    {ImGuiKey_Space, SDL_SCANCODE_SPACE},
    {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
    {ImGuiKey_KeyPadEnter, SDL_SCANCODE_KP_ENTER},
    {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},
    {ImGuiKey_A, SDL_SCANCODE_A},
};

void set_style(ImGuiStyle& style) {
  style.WindowRounding = 6;
  style.FrameRounding = 3;
  style.WindowPadding = {12, 10};
  style.ItemSpacing = {8, 6};
  style.Colors[ImGuiCol_WindowBg] = {0.05F, 0.06F, 0.10F, 0.94F};
  style.Colors[ImGuiCol_TextDisabled] = palette::faint;
}

/// ImGui's number for one of SDL's buttons; negative if it has none.
int button_index(Uint8 button) {
  if (button == SDL_BUTTON_LEFT) return ImGuiMouseButton_Left;
  if (button == SDL_BUTTON_RIGHT) return ImGuiMouseButton_Right;
  return button == SDL_BUTTON_MIDDLE ? ImGuiMouseButton_Middle : -1;
}

}  // namespace

Gui::Gui(SDL_Renderer* renderer)
    : renderer_(renderer), context_(ImGui::CreateContext(), ImGui::DestroyContext) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  io.ConfigDragClickToInputText = true;
  for (const auto& [key, scancode] : editing_keys) io.KeyMap[key] = scancode;
  font_texture_ = upload_fonts(renderer, *io.Fonts);
  set_style(ImGui::GetStyle());
}

bool Gui::take(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  switch (event.type) {
    case SDL_MOUSEMOTION:
      io.MousePos = {float(event.motion.x), float(event.motion.y)};
      return io.WantCaptureMouse;
    case SDL_MOUSEWHEEL:
      io.MouseWheel += float(event.wheel.y);
      return io.WantCaptureMouse;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      if (const int button = button_index(event.button.button); button >= 0) {
        buttons_held_[button] = event.type == SDL_MOUSEBUTTONDOWN;
        io.MouseDown[button] |= buttons_held_[button];
      }
      return io.WantCaptureMouse;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      keys_held_[event.key.keysym.scancode] = event.type == SDL_KEYDOWN;
      io.KeysDown[event.key.keysym.scancode] |= event.type == SDL_KEYDOWN;
      io.KeyCtrl = (event.key.keysym.mod & KMOD_CTRL) != 0;
      io.KeyShift = (event.key.keysym.mod & KMOD_SHIFT) != 0;
      return io.WantTextInput;
    case SDL_TEXTINPUT:
      io.AddInputCharactersUTF8(event.text.text);
      return io.WantTextInput;
    default:
      return false;
  }
}

void Gui::begin_frame(float width, float height) {
  ImGuiIO& io = ImGui::GetIO();
  const Uint64 now = SDL_GetTicks64();
  io.DeltaTime = std::max(float(now - std::exchange(last_frame_ms_, now)), 1.0F) / 1000;
  io.DisplaySize = {width, height};
  ImGui::NewFrame();
}

void Gui::end_frame() {
  ImGui::Render();
  const ImDrawData& frame = *ImGui::GetDrawData();
  for (int i = 0; i < frame.CmdListsCount; ++i) draw_mesh(renderer_, *frame.CmdLists[i], SDL_BLENDMODE_BLEND);

  ImGuiIO& io = ImGui::GetIO();
  std::ranges::copy(buttons_held_, io.MouseDown);
  std::ranges::copy(keys_held_, io.KeysDown);
}

}  // namespace ara
